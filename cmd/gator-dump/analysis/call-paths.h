/*
 * A profile in terms of functions, inlined ones included. Stacks that differ only in where they
 * are within their functions are one path. It borrows the profile's view, and the symbols.
 */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "gator-dump/symbols/symbols.h"

/* A path is the number of its innermost step. Steps count from 1. */
#define EMPTY_PATH 0

struct path_tally {
	const struct thread *thread;
	uint32_t path;
	int64_t weight;
};

struct call_paths {
	const struct symbols *symbols;
	struct pairs steps;             /* of a caller's path and a packed frame */
	VEC(struct path_tally) tallies; /* in order of first appearance */
	int64_t total;
};

void call_paths_build(struct call_paths *paths, const struct profile *profile,
		      struct symbols *symbols);
void call_paths_free(struct call_paths *paths);

struct path_frame {
	const struct function *function;
	bool is_inlined;
};

typedef VEC(struct path_frame) path_frames;

/* Neither takes the empty path. */
struct path_frame call_paths_innermost(const struct call_paths *paths, uint32_t path);

static inline uint32_t call_paths_caller(const struct call_paths *paths, uint32_t path)
{
	return paths->steps.all.items[path - 1].first;
}

/* Replaces `frames` with the path's, the innermost first. */
void call_paths_list(const struct call_paths *paths, uint32_t path, path_frames *frames);

/* How the frames that are counted together came about. These are bits. */
enum inlining { NEVER_INLINED = 1, ALWAYS_INLINED, PARTLY_INLINED };

static inline enum inlining inlining_of(const struct path_frame *frame)
{
	return frame->is_inlined ? ALWAYS_INLINED : NEVER_INLINED;
}

struct function_count {
	const struct function *function;
	int64_t self, total; /* a recursive function counts once in a stack's total */
	enum inlining inlining;
};

typedef VEC(struct function_count) function_counts;

/* Fills `counts`, the most self weight first. The caller frees it. A wait's self is its place's. */
void profile_count_functions(const struct profile *profile, struct symbols *symbols, bool with_idle,
			     function_counts *counts);
