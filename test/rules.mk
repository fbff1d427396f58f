# The demo, the tests, the linters and the benchmark. Included by the Makefile.

# Programs to be recorded are never built with the sanitizers. The tests' own keep every frame, so
# that their stacks are known, and the demo is built as any program is.
WORKLOAD_CFLAGS = -std=gnu11 -D_GNU_SOURCE -g -pthread -Wall -Wextra $(if $(WERROR),-Werror) $(OPTIMISE)
OPTIMISE = -O1 -fno-omit-frame-pointer -fno-optimize-sibling-calls
$(O)/test/workloads/demo $(O)/test/workloads/known-wakers: OPTIMISE = -O2

WORKLOADS = $(patsubst test/%.c,$(O)/test/%,$(wildcard test/workloads/*.c))
UNIT_TESTS = $(patsubst test/%.c,$(O)/test/%,$(wildcard test/unit/*.c))

$(WORKLOADS): $(O)/test/%: test/%.c
	@mkdir -p $(@D)
	$(call show,CC) $(CC) $(WORKLOAD_CFLAGS) -o $@ $<

# The analysis is linked with the symbols alone, which shows that it needs no option or report.
ANALYSIS_TESTS = $(filter $(O)/test/unit/analysis-%,$(UNIT_TESTS))
$(ANALYSIS_TESTS): LIBS = $(DUMP_LIBS)
$(ANALYSIS_TESTS): $(call objects_of,$(call sources_in,cmd/gator-dump/analysis cmd/gator-dump/symbols))
$(O)/test/unit/analysis-lanes: $(call objects_of,cmd/gator-dump/html/lanes.c cmd/gator-dump/bytes.c)

# Writes one made-up recording twice, whole and through a flight recorder's history.
FLIGHT = $(O)/test/synthetic/flight
$(FLIGHT) $(O)/test/unit/history: $(call objects_of,$(call sources_in,cmd/gator-record/history))

$(UNIT_TESTS) $(FLIGHT): $(O)/test/%: $(O)/obj/test/%.o $(O)/libgator.a
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK)

# What setup.sh takes out of Debian's packages without installing them.
export UNPACKED = $(abspath build/unpacked)

demo: all $(O)/test/workloads/demo
	@test/demo.sh

# make check TESTS=test/record.bats runs one file.
TESTS = $(wildcard test/*.bats)

test-programs: all $(WORKLOADS) $(UNIT_TESTS) $(FLIGHT)

check: test-programs
	@test/run.sh $(TESTS)

# The page's tests and linters need Node.js. Building does not.
NODE_MODULES = test/browser/node_modules

$(NODE_MODULES): test/browser/package.json
	cd test/browser && npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

check-browser: all $(WORKLOADS) $(NODE_MODULES)
	@test/run.sh test/browser/*.bats

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

SANITIZED = O=$(O)/sanitize CFLAGS='-O1 -g1 $(SANITIZERS)'

sanitized-programs:
	@$(MAKE) $(SANITIZED) test-programs

sanitize: sanitized-programs
	@GATOR_SANITIZED=1 $(MAKE) $(SANITIZED) check

# What the tests wait for. Once it is there, the goals can run side by side, each in its own make.
test-builds: test-programs sanitized-programs cross-builds musl-programs $(NODE_MODULES)

# make bench BENCH=record runs one part.
bench: all $(WORKLOADS) $(NODE_MODULES)
	@test/bench/run.sh $(BENCH)

C_FILES = $(sort $(shell find cmd common test -name '*.[ch]' -not -path '*/node_modules/*'))
SCRIPTS = .ci/run $(sort $(shell find cmd common test -not -path '*/node_modules/*' \
	\( -name '*.sh' -o -name '*.bash' -o -name '*.bats' \)))
TIDY_STAMPS = $(patsubst %,$(O)/tidy/%.ok,$(filter %.c,$(C_FILES)))

# How many steps the static analyser may take through one function. This is clang's own default, and
# the few functions that use it all take most of the time.
TIDY_STEPS ?= 225000
TIDY_FLAGS = $(PROJECT_CFLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS)

$(O)/tidy.flags: FORCE
	$(call remember,$(TIDY_FLAGS))

$(TIDY_STAMPS): $(O)/tidy/%.ok: % .clang-tidy $(O)/tidy.flags $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	$(call show,TIDY) clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

LINTERS = lint-shell lint-page lint-format lint-python lint-manual

lint: $(LINTERS) $(TIDY_STAMPS)

lint-shell:
	$(call show,LINT) shellcheck -x $(SCRIPTS)

lint-page: $(NODE_MODULES)
	$(call show,LINT) $(NODE_MODULES)/.bin/eslint -c test/browser/eslint.config.js cmd test && \
		$(NODE_MODULES)/.bin/tsc -p test/browser

lint-format:
	$(call show,LINT) clang-format --dry-run --Werror $(C_FILES)

lint-python:
	$(call show,LINT) flake8 --max-line-length 120 test/*.py test/fixtures test/fuzz test/synthetic

lint-manual:
	$(call show,LINT) mandoc -T lint -W warning man/*.[157]

.PHONY: demo test-programs check check-browser sanitized-programs sanitize test-builds bench
.PHONY: lint $(LINTERS)
