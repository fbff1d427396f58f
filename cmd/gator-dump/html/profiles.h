/*
 * All that the page weighs stacks by, and the one table of frames that those stacks share. It
 * borrows the view and the symbols, and must not move. Begin, replay, fill `times`, and then pack.
 */
#pragma once

#include "gator-dump/analysis/positions.h"
#include "gator-dump/html/samples.h"

typedef VEC(struct observer) observer_list;

struct page_profiles {
	struct view *view;
	measure_list measures;            /* samples, and then what was counted by function */
	VEC(struct page_samples) samples; /* by measure */
	struct profile times;             /* of runs and waits; empty if they have no stacks */
	struct positions positions;       /* of all the stacks, once they are packed */
};

/* Appends the observers that must see the replay. */
void page_profiles_begin(struct page_profiles *profiles, struct view *view, struct symbols *symbols,
			 observer_list *observers);
void page_profiles_free(struct page_profiles *profiles);

/* Appends them as varints, in the order that page/stacks.js reads. This may thin the samples. */
void page_profiles_pack(struct page_profiles *profiles, struct buffer *out);

/* Adds the members "measures" and "measure". */
void page_profiles_describe(const struct page_profiles *profiles, struct buffer *json);

/* The most samples or charges that one that was kept stands for. */
int64_t page_profiles_stride(const struct page_profiles *profiles);
