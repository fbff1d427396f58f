/* What the summary and the HTML page say about a capture, in words. */
#pragma once

#include "gator-dump/analysis/usage.h"

struct fact {
	const char *label, *text;
};

struct facts {
	VEC(struct fact) details;
	string_list doubts; /* every loss, and everything that limits what the figures mean */
	struct pool pool;
};

void facts_gather(struct facts *facts, const struct usage *usage);
void facts_free(struct facts *facts);
