/* Whether runs can be compared at all, and which of their functions can. */
#pragma once

#include "gator-dump/analysis/comparison.h"

/* An image in which an address of one run cannot be found in another. */
struct unpaired_image {
	const char *name; /* a run's */
	double hidden;    /* the most samples that an earlier run may have in a function, unnamed */
};

/* Borrows the comparison, and owns its sentences. */
struct validity {
	const struct comparison *comparison;
	string_list flaws; /* a sentence for each reason why no verdict can be given */
	VEC(struct unpaired_image) unpaired;
	struct pool pool;
};

void validity_check(struct validity *validity, const struct comparison *comparison);
void validity_free(struct validity *validity);

/* False if a row may seem to have grown only because the other side has it by another name. */
bool validity_trusts(const struct validity *validity, const struct compared *row);
