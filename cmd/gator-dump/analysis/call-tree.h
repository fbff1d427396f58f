/* Call paths as a tree: processes, their threads, and then functions. */
#pragma once

#include "gator-dump/analysis/call-paths.h"

enum { PROCESS_DEPTH, THREAD_DEPTH, FIRST_FUNCTION_DEPTH };

struct call_node {
	const struct thread *thread;     /* for a process, its leader */
	const struct function *function; /* NULL for a process or a thread */
	int64_t self, total;
	uint32_t parent, depth;
	enum inlining inlining; /* of a function */
};

typedef VEC(struct call_node) call_tree;

#define NO_PARENT UINT32_MAX

/*
 * Lists the nodes depth first, the heaviest child first. An inverted tree goes from each sampled
 * function to its callers, so only its first functions have self weight. The caller frees it.
 */
void call_tree_build(call_tree *tree, const struct call_paths *paths, bool inverted);
