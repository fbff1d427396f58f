/* A stall's chain of causes, put into sentences. */
#pragma once

#include "gator-dump/analysis/causes.h"
#include "gator-dump/reports/wait-cells.h"

struct story_line {
	const char *text; /* the namer's */
	bool is_calls;    /* those around the place in the sentence before */
};

typedef VEC(struct story_line) story_lines;

/* The namer must have met every link's wait. The caller frees the list. */
void story_tell(story_lines *lines, struct wait_namer *namer, const link_list *links);
