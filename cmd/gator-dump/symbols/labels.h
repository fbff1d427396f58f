/*
 * What to call each of a list of functions, so that no two in an image are called alike. Those that
 * have one name are told apart by their places, as in "parse (json.c)".
 */
#pragma once

#include "gator-dump/symbols/function.h"

enum label_style {
	LABEL_SHORT, /* no parameters or template arguments, unless two would then be alike */
	LABEL_WHOLE,
};

/* The labels own their text, or borrow it from the functions. */
struct labels {
	const char **texts; /* in the order of the list */
	struct pool pool;
};

void labels_make(struct labels *labels, const function_list *functions, enum label_style style);
void labels_free(struct labels *labels);
