/*
 * Every wait's stack ends in the scheduler, which tells nobody anything. Its place is the function
 * that a reader would name: the innermost of the program's own. Failing that it is the innermost in
 * user space, or the innermost in the kernel that is not part of sleeping and waking.
 */
#pragma once

#include "gator-dump/symbols/notes.h"
#include "gator-dump/symbols/symbols.h"

/* Remembers its judgements. It begins zeroed but for the two that it borrows. */
struct places {
	const struct stacks *stacks;
	struct symbols *symbols;
	VEC(uint8_t) merits; /* by function, plus one */
	VEC(uint8_t) locks;  /* by stack: whether it waits for one, plus one */
	function_list functions;
};

void places_free(struct places *places);

/* It begins zeroed but for its first field, whose stacks and symbols it does not use. */
struct place_search {
	struct places *places;
	size_t offered, best; /* the latter counts from 0 */
	int merit;
};

/* Takes a stack's functions, the innermost first. Returns true once no other could be better. */
bool place_search_offer(struct place_search *search, const struct function *function);

struct place {
	const struct function *function; /* NULL for an empty stack */
	uint32_t frame;
	size_t level;                  /* among the functions that are resolved at that frame */
	const struct function *callee; /* the library function that it called, or NULL */
	bool is_exit;                  /* the thread was exiting */
};

struct place place_of_wait(struct places *places, uint32_t stack);

/* What a profile's stack is the self weight of: a sample's leaf, or a wait's place. */
struct place place_of_self(struct places *places, uint32_t stack);

/* Whether a function is as much the program's own as the place is, and not start-up code. */
bool place_is_like(struct places *places, struct place place, const struct function *function);

/* Whether the stack is that of a thread that wants a mutex or the like, and is not just resting. */
bool stack_waits_for_lock(struct places *places, uint32_t stack);
