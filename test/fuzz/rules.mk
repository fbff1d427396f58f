# libFuzzer targets for the parsers. Included by the Makefile.
#
#   make fuzz                                  a short run of each, from a fixed seed
#   make fuzz FUZZ_SECONDS=600 FUZZ=logs       a long run of one, whose corpus is kept
#   build/fuzz/test/fuzz/logs FILE             repeats a finding
#
# Once a finding is fixed, its input goes in test/fuzz/findings/TARGET, and every run repeats it.

FUZZ = frames perf-frames perf-records perf-data logs annotations probe
FUZZ_CC = clang
FUZZERS = $(addprefix $(O)/test/fuzz/,$(FUZZ))

# clang counts adding zero to a null pointer as an overflow, and each loop over an empty VEC does.
FUZZ_CFLAGS = -O1 -g1 -fsanitize=fuzzer-no-link $(SANITIZERS) -fno-sanitize=pointer-overflow

fuzz:
	@$(MAKE) O=$(O)/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' $(addprefix fuzz-,$(FUZZ))

$(addprefix fuzz-,$(FUZZ)): fuzz-%: $(O)/test/fuzz/% $(O)/seeds
	@test/fuzz/run.sh $* $(FUZZ_SECONDS)

$(O)/seeds: test/fuzz/seeds.py $(wildcard test/synthetic/*.py test/fixtures/*.apc/*)
	$(call show,GEN) rm -rf $@ && python3 -B $< $@

$(O)/test/fuzz/frames $(O)/test/fuzz/perf-frames: LIBS = $(DUMP_LIBS)
$(O)/test/fuzz/frames $(O)/test/fuzz/perf-frames: $(O)/embedded/page_sources.o \
	$(call objects_of,test/fuzz/capture.c $(filter-out %/main.c,$(call sources_in,cmd/gator-dump)))
$(O)/test/fuzz/logs $(O)/test/fuzz/perf-data: LIBS = $(UNWIND_LIBS) $(ZSTD_LIBS)
$(O)/test/fuzz/logs $(O)/test/fuzz/perf-data: \
	$(call objects_of,test/fuzz/conversion.c $(filter-out %/main.c,$(call sources_in,cmd/gator-convert)))
$(O)/test/fuzz/annotations: $(call objects_of,cmd/gator-record/annotations/sieve.c)
$(O)/test/fuzz/probe: $(call objects_of,cmd/gator-record/energy/probe-frames.c)

$(FUZZERS): $(O)/%: $(O)/obj/%.o $(O)/obj/test/fuzz/fuzz.o $(O)/libgator.a
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) -fsanitize=fuzzer

.PHONY: fuzz $(addprefix fuzz-,$(FUZZ))
