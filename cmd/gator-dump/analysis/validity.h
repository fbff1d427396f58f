/* Whether runs can be compared at all, and which of their functions can. */
#pragma once

#include "gator-dump/analysis/comparison.h"

/* Owns its sentences, and borrows the names of images from the runs. */
struct validity {
	string_list flaws; /* a sentence for each reason why no verdict can be given */

	/* Images in which an address of one run cannot be found in another. */
	string_list unpaired;
	string_list unpaired_before; /* those of them in which an earlier run lacks some names */
	struct pool pool;
};

void validity_check(struct validity *validity, const run_list *runs);
void validity_free(struct validity *validity);

/* False if a row may seem to have grown only because the other side has it by another name. */
bool validity_trusts(const struct validity *validity, const struct compared *row);
