/*
 * Symbols sorted by address, from an ELF file, the kernel's list or a JIT runtime's map. A table
 * borrows its names from that file or text. The caller frees it with vec_free().
 */
#pragma once

#include "util/buffer.h"
#include "util/vec.h"

enum symbol_kind {
	SYMBOL_LOCAL,
	SYMBOL_GLOBAL,
	SYMBOL_STUB,          /* in the PLT; it has the name of the function that it jumps to */
	SYMBOL_SIGNAL_RETURN, /* this and the rest come from an unwind table, and have no name */
	SYMBOL_UNNAMED,
	SYMBOL_UNNAMED_RUN, /* may be several functions */
};

struct symbol {
	uint64_t address, size;
	const char *name;
	const char *origin; /* a kernel symbol's module, a local symbol's source file, or NULL */
	int rank;     /* of several at one address, the highest is kept, and then the shortest */
	uint8_t kind; /* an enum symbol_kind */
	bool unsized; /* `size` is only a bound, and the next symbol ends it sooner */
	bool thumb;
};

typedef VEC(struct symbol) symbol_table;

/* Appends a symbol's name as people know it, such as "labs@plt", whole or short. */
void symbol_add_name(struct buffer *out, const struct symbol *symbol, bool is_short);

/* Also drops aliases and the labels inside functions, and ends unsized symbols at the next one. */
void symbol_table_finish(symbol_table *table);

/*
 * The first returns the last symbol that starts at or before the address, and the second the symbol
 * that holds it. Both need a sorted table, and return NULL if there is no such symbol.
 */
const struct symbol *symbol_table_floor(const symbol_table *table, uint64_t address);
const struct symbol *symbol_table_find(const symbol_table *table, uint64_t address);

/*
 * Both change `text`, which then holds the names, and sort the table. The last symbol of a list
 * that is cut short names nothing.
 */
void symbol_table_read_kallsyms(symbol_table *table, char *text, bool is_cut);
void symbol_table_read_jit_map(symbol_table *table, char *text);
