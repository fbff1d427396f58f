/* The page's samples: when each was taken, and its thread and stack. */
#pragma once

#include "gator-dump/analysis/positions.h"

struct page_samples {
	struct profile profile;
	struct positions positions;
	int64_t stride;      /* one sample in so many of each thread's is kept */
	VEC(int64_t) seen;   /* by thread */
	struct buffer times; /* for each sample, microseconds since the last, and its tally */
	int64_t last_us;
	struct buffer stacks; /* as a tree of frames, and then the tallies */
};

/* `count` is how many samples the filter leaves. */
void page_samples_gather(struct page_samples *samples, struct dump *dump, int64_t count);
void page_samples_free(struct page_samples *samples);

/* Appends them as varints, in the order that page/profile.js reads. */
void page_samples_pack(struct page_samples *samples, struct buffer *out);

/* code.c: adds the members "functions", "files" and "listings". Returns whether all were listed. */
bool page_add_code(struct buffer *json, struct page_samples *samples);
