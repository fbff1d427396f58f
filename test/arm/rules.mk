# make check-arm: cross-builds, records on emulated boards, and analyses on this machine.

ARM_ARCHITECTURES = armhf arm64
TRIPLET_armhf = arm-linux-gnueabihf
TRIPLET_arm64 = aarch64-linux-gnu

# make check-arm ARM_TESTS=test/arm/cortex-a9.bats boots one board.
ARM_TESTS = $(wildcard test/arm/*.bats)

# Built as gator-arm(7) says, less the debug information that would only be stripped.
$(addprefix cross-,$(ARM_ARCHITECTURES)): cross-%:
	@$(MAKE) O=$(O)/$* CC=$(TRIPLET_$*)-gcc CFLAGS=-O2 LDFLAGS='-static -s' \
		CONFIGURE_FLAGS='--without-dump --with-unwind'

cross-builds: $(addprefix cross-,$(ARM_ARCHITECTURES)) $(O)/test/arm/check-inference

$(O)/test/arm/check-inference: LIBS = $(UNWIND_LIBS)
$(O)/test/arm/check-inference: $(O)/libgator.a $(call objects_of,test/arm/check-inference.c)
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK)

check-arm: all cross-builds
	@test/run.sh $(ARM_TESTS)

.PHONY: check-arm cross-builds $(addprefix cross-,$(ARM_ARCHITECTURES))
