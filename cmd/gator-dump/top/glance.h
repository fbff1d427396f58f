/* The figures of one window of time, and the two ways to show them. */
#pragma once

#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/analysis/loads.h"
#include "gator-dump/analysis/series.h"
#include "gator-dump/analysis/usage.h"
#include "gator-dump/dump.h"
#include "gator-dump/top/page.h"

/* As in the summary, unless --top or the height of a screen says otherwise. */
#define GLANCE_ROWS 10

/* It borrows the dump, whose view is on the window, and must not move. */
struct glance {
	const struct dump *dump;
	bool is_last; /* it reaches the end of a capture that ended well */
	struct usage usage;
	struct loads loads;
	struct binning counters;
	function_counts functions;
};

void glance_take(struct glance *glance, struct dump *dump, bool is_growing);
void glance_free(struct glance *glance);

/* Prints one line. */
void glance_print_json(const struct glance *glance);

/* Either may be NULL. */
struct remarks {
	const char *notice; /* what is holding things up */
	const char *keys;   /* how to quit, if there is room to say */
};

/* Appends lines of printable ASCII that fit. Without a glance there is only the notice. */
void glance_add_text(struct buffer *out, const struct glance *glance, struct remarks remarks,
		     struct text_size size);
