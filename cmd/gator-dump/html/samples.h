/* The page's samples: when each was taken, and its thread and stack. */
#pragma once

#include "gator-dump/analysis/positions.h"
#include "gator-dump/analysis/usage.h"

struct thread_samples {
	int64_t seen, total;
};

struct page_samples {
	struct profile profile;
	struct positions positions;
	int64_t stride; /* one sample in so many of each thread's is kept */
	VEC(struct thread_samples) threads;

	/* For each sample: microseconds since the last, its tally and, given a stride, its weight.
	 */
	struct buffer times;
	int64_t last_us;
	struct buffer stacks; /* as a tree of frames, and then the tallies */
};

void page_samples_gather(struct page_samples *samples, const struct usage *usage);
void page_samples_free(struct page_samples *samples);

/* Appends them as varints, in the order that page/profile.js reads. */
void page_samples_pack(struct page_samples *samples, struct buffer *out);

/* code.c: adds the members "functions", "files" and "listings". Returns whether all were listed. */
bool page_add_code(struct buffer *json, struct page_samples *samples);
