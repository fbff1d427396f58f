/*
 * A function is an identity, and its name is a label that others may share. Code with debug
 * information is known by its declaration, so that a function is one however many copies were made
 * of it. Other code is known by its entry address. A compiler's clones, such as "f.cold" and
 * "f.constprop.0", have entries and names of their own, and are functions of their own.
 */
#pragma once

#include "util/intern.h"

struct function {
	uint32_t index;    /* counts from 0 */
	const char *name;  /* whole and demangled; "image+0xoffset" if there is no symbol */
	const char *image; /* a base name, "[kernel]" or "[module]" */
	const char *path;  /* of the image, on the target */
	const char *file;  /* where it is declared, or NULL */
	int line, column;  /* 0 if unknown */
	uint64_t entry;    /* of a copy that is not inlined, or 0 */
	bool is_external;  /* the linker would allow no other of its name in the image */

	/*
	 * The name that all its copies go by. That is `name`, except where GCC leaves a C++
	 * function's mangled name out of the debug information, and only its symbol has parameters.
	 */
	const char *common_name;

	/* What a short name is made from. NULL unless the name is of C++ or Rust. */
	const char *linkage_name;
};

typedef VEC(const struct function *) function_list;

/* Owns its functions and their strings, which never move. A zeroed set is empty. */
struct function_set {
	function_list all;      /* by index */
	struct intern names;    /* an image's path and a common name */
	VEC(uint32_t) latest;   /* by name: a function's index, plus one */
	VEC(uint32_t) namesake; /* by function: the one of that name before it, likewise */
	struct intern strings;
	struct pool pool;
};

/*
 * Returns the function that is described, which is added if it is new. `index` and `image` are
 * filled in, and so is `common_name` if it is NULL.
 */
const struct function *function_set_add(struct function_set *set, struct function described);
void function_set_free(struct function_set *set);

/* Whether all that is known of the function is its address. */
bool function_is_unnamed(const struct function *function);

/* Orders functions that have one name by where they are. */
int function_compare_places(const struct function *a, const struct function *b);

/* The last few components of the function's file, or "" if that is unknown. */
const char *function_file_end(const struct function *function, int components);
