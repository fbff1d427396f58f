/*
 * The unwind tables of the sampled programs: .eh_frame, .debug_frame and .ARM.exidx. The tables own
 * the files that they open and the rules that they return, and borrow `images`, until they are
 * freed.
 */
#pragma once

#include "gator-record/unwind/rule.h"
#include "perf/maps.h"

#if HAVE_UNWIND_TABLES

struct tables *tables_new(const struct intern *images);
void tables_free(struct tables *tables);

/* NULL if no table covers the address. Each place is looked up once. */
const struct rule *tables_find(struct tables *tables, const struct architecture *architecture,
			       const struct mapping *mapping, uint64_t address);

#else

#define tables_new(images)                                  NULL
#define tables_free(tables)                                 (void)0
#define tables_find(tables, architecture, mapping, address) NULL

#endif
