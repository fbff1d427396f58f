# make check-arm: cross-builds, records on two emulated boards, and analyses on this machine.

ARM_ARCHITECTURES = armhf arm64
TRIPLET_armhf = arm-linux-gnueabihf
TRIPLET_arm64 = aarch64-linux-gnu

# make check-arm ARM_TESTS=test/arm/cortex-a9.bats boots one board.
ARM_TESTS = $(wildcard test/arm/*.bats)

# Built as gator-arm(7) says.
$(addprefix cross-,$(ARM_ARCHITECTURES)): cross-%:
	@$(MAKE) O=$(O)/$* CC=$(TRIPLET_$*)-gcc LDFLAGS='-static -s' \
		CONFIGURE_FLAGS='--without-dump --with-unwind'

check-arm: all $(addprefix cross-,$(ARM_ARCHITECTURES))
	@test/run.sh $(ARM_TESTS)

.PHONY: check-arm $(addprefix cross-,$(ARM_ARCHITECTURES))
