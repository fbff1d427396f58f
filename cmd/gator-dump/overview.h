/* What the summary and the HTML page say about a capture, in words. It owns the text. */
#pragma once

#include "gator-dump/analysis/usage.h"

struct detail {
	const char *label, *text;
};

struct overview {
	VEC(struct detail) details;
	struct pool pool;
};

void overview_write(struct overview *overview, const struct usage *usage);
void overview_free(struct overview *overview);
