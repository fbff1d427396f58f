/* A quick hash of bytes, for tables. */
#pragma once

#include "util/base.h"

#include <endian.h>
#include <string.h>

/* Eight bytes from any address, the first in the lowest bits. */
static inline uint64_t load_word(const void *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return le64toh(word);
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
	return ((hash << 29 | hash >> 35) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

/*
 * Every sample's stack passes through here, so the last word overlaps the one before it instead of
 * being pieced together.
 */
static inline uint32_t hash_bytes(const char *data, size_t size)
{
	uint64_t hash = size, word = 0;

	for (size_t at = 0; at + sizeof(word) < size; at += sizeof(word))
		hash = hash_mix(hash, load_word(data + at));
	if (size >= sizeof(word))
		word = load_word(data + size - sizeof(word));
	else if (size)
		memcpy(&word, data, size);
	hash = hash_mix(hash, word);
	return hash_mix(0, hash ^ hash >> 32) >> 32;
}
