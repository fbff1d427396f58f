/*
 * Symbols sorted by address, from an ELF file, the kernel's list or a JIT runtime's map. A table
 * borrows its names from that file or text. The caller frees it with vec_free().
 */
#pragma once

#include "util/vec.h"

struct symbol {
	uint64_t address, size;
	const char *name;
	const char *module; /* a kernel module's, or NULL */
	int rank;           /* of several at one address, the highest is kept */
	bool unsized;       /* `size` is only a bound, and the next symbol ends it sooner */
	bool thumb;
};

typedef VEC(struct symbol) symbol_table;

/* Also drops aliases and the labels inside functions, and ends unsized symbols at the next one. */
void symbol_table_finish(symbol_table *table);

/*
 * The first returns the last symbol that starts at or before the address, and the second the symbol
 * that holds it. Both need a sorted table, and return NULL if there is no such symbol.
 */
const struct symbol *symbol_table_floor(const symbol_table *table, uint64_t address);
const struct symbol *symbol_table_find(const symbol_table *table, uint64_t address);

/* Both change `text`, which then holds the names, and sort the table. */
void symbol_table_read_kallsyms(symbol_table *table, char *text);
void symbol_table_read_jit_map(symbol_table *table, char *text);
