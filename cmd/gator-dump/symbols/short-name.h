/* C++ and Rust names, less the parts that make them long. */
#pragma once

#include "util/buffer.h"

/* What a short name may keep. These are bits, and the greater keep more. */
enum {
	KEEP_PARAMETERS = 1 << 0,
	KEEP_OUTER_ARGUMENTS = 1 << 1, /* of templates, but not the arguments of those arguments */
	KEEP_ALL_ARGUMENTS = 1 << 2,
};

/*
 * Appends the short form of a name, which may be mangled. It never has a return type, an ABI tag or
 * an anonymous namespace.
 */
void short_name_add(struct buffer *out, const char *name, unsigned kept);
