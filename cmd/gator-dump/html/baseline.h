/* The page's comparison with the captures that --baseline names. */
#pragma once

#include "gator-dump/analysis/positions.h"
#include "gator-dump/reports/sides.h"
#include "gator-dump/reports/verdict.h"

/* It owns all three, and must not move. */
struct baseline {
	struct sides sides;
	struct gate gate;
	struct reasons reasons;
};

void baseline_compare(struct baseline *baseline, struct dump *dump);
void baseline_free(struct baseline *baseline);

/* Adds the member "baseline". `positions` are those whose functions the page has. */
void baseline_describe(const struct baseline *baseline, const struct positions *positions,
		       struct buffer *json);
