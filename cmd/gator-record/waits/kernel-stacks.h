/*
 * Turns the text of /proc/PID/stack, which has names and offsets, back into addresses. The names
 * are first wanted, then found, and then used. A zeroed table wants none. Any stack may be NULL.
 */
#pragma once

#include "util/intern.h"

typedef VEC(uint64_t) address_list;

struct kernel_names {
	struct intern wanted;
	address_list addresses; /* by the name's number */
};

void kernel_names_want(struct kernel_names *names, const char *stack);
void kernel_names_find(struct kernel_names *names);

/* Appends the stack as a sample's chain would have it, or nothing if a frame is in doubt. */
void kernel_names_add_chain(const struct kernel_names *names, const char *stack,
			    address_list *chain);

void kernel_names_free(struct kernel_names *names);
