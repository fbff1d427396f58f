/*
 * One measure's samples or charges, for the page: when each was taken, and its thread, stack and
 * weight. They borrow the view and the measure. Begin with the observer, replay, and then pack.
 */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "util/buffer.h"

/* Stands for itself, and for those of its thread that follow it and were not kept. */
struct kept_sample {
	int64_t time, weight;
	uint32_t tally, count;
};

struct page_samples {
	struct profile profile; /* of the kept samples, by their weights */
	int64_t stride; /* the most that one stands for; it doubles when there are too many */
	size_t limit;
	int64_t count; /* of all that were told */
	VEC(struct kept_sample) kept;
	VEC(size_t) latest; /* by thread: a place in `kept`, plus one */
};

struct observer page_samples_observer(struct page_samples *samples, const struct view *view,
				      const struct measure *measure, size_t limit);
void page_samples_free(struct page_samples *samples);

/* Keeps every other sample of each thread. Returns false if that can gain nothing more. */
bool page_samples_thin(struct page_samples *samples);

/* Appends their times, tallies and weights as varints, in the order that page/profile.js reads. */
void page_samples_pack(const struct page_samples *samples, struct buffer *out);
