/*
 * Which function of one capture is which of another, though the program may have been edited, moved
 * and built again in between. Names decide, and places only among functions that have one name.
 */
#pragma once

#include "gator-dump/analysis/call-paths.h"

enum side { BEFORE, AFTER, SIDES };

struct paired_count {
	const struct function_count *count;
	enum side side;
	uint32_t pair; /* counts from 0; those that have the same are taken for one function */
};

typedef VEC(struct paired_count) paired_counts;

/* Fills `paired` with an entry for each count, which it borrows. The caller frees it. */
void pairing_make(paired_counts *paired, const function_counts counts[SIDES]);

/* What the function's image is paired by: its file's name, unless that holds a process's id. */
const char *pairing_image(const struct function *function);
