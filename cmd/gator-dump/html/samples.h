/*
 * The page's samples: when each was taken, and its thread and stack. They borrow the view and the
 * symbols. Begin with the observer, replay, and then pack.
 */
#pragma once

#include "gator-dump/analysis/positions.h"

/* Stands for itself, and for those of its thread that follow it and were not kept. */
struct kept_sample {
	int64_t time;
	uint32_t tally, weight;
};

struct page_samples {
	struct profile profile;     /* of the kept samples, by their weights */
	struct positions positions; /* filled in by packing */
	int64_t stride; /* the most that one sample stands for; it doubles when there are too many
			 */
	VEC(struct kept_sample) kept;
	VEC(size_t) latest; /* by thread: a place in `kept`, plus one */
};

struct observer page_samples_observer(struct page_samples *samples, const struct view *view,
				      struct symbols *symbols);
void page_samples_free(struct page_samples *samples);

/* Appends them as varints, in the order that page/profile.js reads. This may thin them further. */
void page_samples_pack(struct page_samples *samples, struct buffer *out);
