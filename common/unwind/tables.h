/*
 * The unwind tables of the sampled programs: .eh_frame, .gopclntab, .debug_frame and .ARM.exidx.
 * The tables own what they have read and the rules that they return, until they are freed.
 */
#pragma once

#include "unwind/code.h"
#include "unwind/rule.h"

#if HAVE_UNWIND_TABLES

struct tables *tables_new(void);

/* These accept NULL. */
void tables_free(struct tables *tables);
void tables_forget(struct tables *tables, uint32_t image);

/* NULL if no table covers the address. Each place is looked up once. */
const struct rule *tables_find(struct tables *tables, const struct code *code,
			       struct location location);

#else

#define tables_new()                        NULL
#define tables_free(tables)                 (void)0
#define tables_forget(tables, image)        (void)0
#define tables_find(tables, code, location) ((void)(location), NULL)

#endif
