# Everything is built under $(O). The README lists the targets.

O ?= build
prefix ?= /usr/local
bindir ?= $(prefix)/bin
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
CFLAGS ?= -O2 -g
export GATOR_TESTDATA ?= $(abspath ../shared)
export GATOR_BUILD = $(abspath $(O))

MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:
.SUFFIXES:

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# Nothing can be probed until the packages are there, so the other goals go to a second make.
LATER = $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(MAKECMDGOALS)
setup:
	@test/setup.sh $(LATER)
	$(if $(LATER),@$(MAKE) $(LATER))
$(LATER): setup
	@:

else

all:

ifneq ($(MAKECMDGOALS),clean)
-include $(O)/config.mk
endif

COMMANDS = $(filter-out $(if $(filter yes,$(HAVE_DUMP)),,gator-dump),$(notdir $(wildcard cmd/*)))
PROGRAMS = $(addprefix $(O)/,$(COMMANDS))

LEFT_OUT = $(if $(filter 1,$(HAVE_UNWIND_TABLES)),,common/unwind/tables/%) \
	$(if $(filter 1 yes,$(HAVE_UNWIND_TABLES) $(HAVE_DUMP)),,common/elf/file.c common/elf/go-table.c)

sources_in = $(filter-out $(LEFT_OUT),$(sort $(shell find $(1) -name '*.c')))
objects_of = $(patsubst %.c,$(O)/obj/%.o,$(1))

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	-Wno-format-nonliteral -Wno-missing-field-initializers
PROJECT_CFLAGS = -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 \
	-DGATOR_VERSION='"$(VERSION)"' -DHAVE_UNWIND_TABLES=$(HAVE_UNWIND_TABLES) -DHAVE_ZSTD=$(HAVE_ZSTD) \
	-Icommon -Icmd $(XML_CFLAGS) $(DUMP_CFLAGS) $(UNWIND_CFLAGS) $(ZSTD_CFLAGS) $(WARNINGS)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(if $(WERROR),-Werror) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(O)/libgator.a $(LIBS) $(XML_LIBS) -lm -pthread

# make V=1 shows whole commands, and make --silent none.
IS_SILENT = $(findstring s,$(firstword -$(MAKEFLAGS)))
show = $(if $(V)$(IS_SILENT),,@printf '  %-5s %s\n' $(1) $@;)

# Rewrites a file only when the text differs, so that a change of flags rebuilds what it affects.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	printf '%s\n' "$$text" | cmp -s - $@ || printf '%s\n' "$$text" >$@

all: $(PROGRAMS)

$(O)/configure.flags: FORCE
	$(call remember,$(CC) $(CONFIGURE_FLAGS))

$(O)/compile.flags: FORCE
	$(call remember,$(COMPILE) $(LDFLAGS))

$(O)/configure: configure.ac
	@mkdir -p $(O)
	$(call show,GEN) cd $(O) && autoconf -o configure $(CURDIR)/configure.ac

$(O)/config.mk: $(O)/configure $(O)/configure.flags $(wildcard build/setup.stamp)
	$(call show,CONF) cd $(O) && ./configure --quiet --build=any --host=$$($(CC) -dumpmachine) \
		CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' $(CONFIGURE_FLAGS)

$(O)/obj/%.o: %.c $(O)/compile.flags $(O)/config.mk
	@mkdir -p $(@D)
	$(call show,CC) $(COMPILE) -MMD -MP -c -o $@ $<

# Each of these is an array, named as the object is, of the files that it depends on.
$(O)/embedded/builtin_events.o: $(sort $(wildcard common/catalogue/events/*.xml))
$(O)/embedded/builtin_lists.o: $(sort $(wildcard common/catalogue/events/arm/*.xml))
$(O)/embedded/builtin_metrics.o: common/catalogue/metrics.xml
$(O)/embedded/page_sources.o: $(sort $(wildcard cmd/gator-dump/html/page/*))

$(O)/embedded/%.o: common/util/embed.sh $(O)/compile.flags
	@mkdir -p $(@D)
	$(call show,EMBED) sh $< $* $(filter-out $< %.flags,$^) >$(@:.o=.c) && $(COMPILE) -c -o $@ $(@:.o=.c)

$(O)/libgator.a: $(call objects_of,$(call sources_in,common)) $(O)/embedded/builtin_events.o \
		$(O)/embedded/builtin_lists.o $(O)/embedded/builtin_metrics.o
	$(call show,AR) rm -f $@ && $(AR) qcs $@ $^

$(O)/gator-record: LIBS = $(UNWIND_LIBS)
$(O)/gator-convert: LIBS = $(UNWIND_LIBS) $(ZSTD_LIBS)
$(O)/gator-dump: LIBS = $(DUMP_LIBS)
$(O)/gator-dump: $(O)/embedded/page_sources.o

.SECONDEXPANSION:
$(PROGRAMS): $(O)/%: $$(call objects_of,$$(call sources_in,cmd/$$*)) $(O)/libgator.a
	$(call show,LINK) $(LINK)

clean:
	rm -rf $(O)

include common/packaging/rules.mk
include test/rules.mk
include test/fuzz/rules.mk
include test/arm/rules.mk
include test/musl/rules.mk

-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)

.PHONY: all clean FORCE

endif
