/* Which samples are of an interrupt, and so are not the doing of the thread that it landed on. */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "gator-dump/symbols/symbols.h"

/*
 * Begins `interrupts` as that part of `profile`. The caller frees it. Interrupts are known by the
 * names of the kernel's functions, so a capture without those has none.
 */
void profile_select_interrupts(struct profile *interrupts, const struct profile *profile,
			       struct symbols *symbols);
