/*
 * What a DIE is nested in, and the C++ name that follows from that. GCC records no mangled name for
 * a function that other units cannot call, such as a lambda, so an inlined one has no other.
 */
#pragma once

#include "util/buffer.h"
#include "util/idmap.h"

#include <elfutils/libdw.h>

/* Remembers the children of each DIE that it has searched. A zeroed one is empty. */
struct scopes {
	struct idmap children;
};

void scopes_free(struct scopes *scopes);

/* The namespace, type or function that declares a DIE's subject. False if there is none. */
bool scopes_find_owner(struct scopes *scopes, Dwarf_Die *die, Dwarf_Die *owner);

/* Appends a name such as "physics()::{lambda(int)#1}::operator()". */
void scopes_add_name(struct scopes *scopes, Dwarf_Die *die, struct buffer *name);
