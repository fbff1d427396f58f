/*
 * Remembers what a stack was decoded to, by the bytes that a capture stores for it, so that one
 * that repeats is not decoded again. When it is full it forgets them all. A zeroed one is empty.
 */
#pragma once

#include "capture/images.h"
#include "util/buffer.h"
#include "util/hash.h"

#define STACK_CACHE_SLOTS (128 * KIB)

struct stack_cache {
	uint32_t *slots; /* by hash: where a record starts, plus one */
	struct buffer records;
	size_t count;
};

/* For a list of callers, only the number means anything. */
struct known_stack {
	struct location leaf;
	uint32_t number; /* in a table of stacks */
	uint32_t executable;
	int32_t pid, tid;
};

/* Borrows the bytes. */
struct stack_key {
	struct slice packed;
	uint32_t slot;
};

static inline struct stack_key stack_key_for(struct slice packed)
{
	return (struct stack_key){
		.packed = packed, .slot = hash_bytes(packed.data, packed.size) % STACK_CACHE_SLOTS
	};
}

/* NULL if it is not there. The result lasts until the next addition. */
const struct known_stack *stack_cache_find(const struct stack_cache *cache,
					   const struct stack_key *key);

/* Copies both the key's bytes and `known`. */
void stack_cache_add(struct stack_cache *cache, const struct stack_key *key,
		     const struct known_stack *known);
void stack_cache_free(struct stack_cache *cache);

/* A lookup mostly waits for memory. This starts the waits of several, so that they overlap. */
void stack_cache_prefetch(const struct stack_cache *cache, const struct stack_key *keys,
			  size_t count);
