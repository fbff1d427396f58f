/*
 * One function's instructions and source lines, with the weight on each. It owns the text of the
 * instructions; the function is the symbols' and the files are the sources'.
 */
#pragma once

#include "gator-dump/analysis/profile.h"
#include "gator-dump/symbols/source.h"
#include "gator-dump/symbols/symbols.h"

struct hits {
	int64_t self, total;
	size_t last; /* the tally that was counted last, plus one: recursion counts once */
};

struct listed_line {
	const struct source_file *file;
	int number;
	struct hits hits;
};

struct listed_instruction {
	struct location location;
	uint64_t address, size;
	const char *text;               /* NULL if the code is not at hand */
	const struct source_file *file; /* NULL if unknown */
	int line;
	struct hits hits;
};

struct listing {
	const struct function *function;
	VEC(struct listed_instruction) instructions; /* by location */
	VEC(struct listed_line) lines;               /* by file and number */

	/* Why there are no lines, or no text for the instructions, and what would help; or NULL. */
	const char *no_source, *no_disassembly;
	struct pool pool;
};

/* What a report's listings are made from. It borrows the symbols, and owns the sources. */
struct listing_context {
	struct symbols *symbols;
	struct sources sources;
	bool short_names; /* for the targets of branches */
};

/* Lists the function's code in each symbol that holds one of `seen`: several, if it is inlined. */
void listing_build(struct listing *listing, struct listing_context *context,
		   const struct function *function, const location_list *seen);
void listing_free(struct listing *listing);

/* Both return NULL if there is none. */
struct listed_instruction *listing_instruction_at(const struct listing *listing,
						  struct location location);
struct listed_line *listing_line_of(const struct listing *listing,
				    const struct listed_instruction *instruction);

void listing_count(struct listing *listing, const struct profile *profile, struct symbols *symbols);
