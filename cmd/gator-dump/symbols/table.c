#include "gator-dump/symbols/table.h"

#include "gator-dump/symbols/demangle.h"
#include "gator-dump/symbols/short-name.h"
#include "machine/kallsyms.h"

#include <string.h>

/* The kernel's list gives no sizes. Further than this from a symbol is generated code. */
#define KERNEL_FUNCTION_MAX (256 * KIB)

void symbol_add_name(struct buffer *out, const struct symbol *symbol, bool is_short)
{
	char *readable = demangle(symbol->name);

	if (readable && is_short)
		short_name_add(out, symbol->name, 0);
	else
		buffer_add_text(out, readable ? readable : symbol->name);
	if (symbol->kind == SYMBOL_STUB)
		buffer_add_text(out, "@plt");
	free(readable);
}

static int compare_symbols(const void *first, const void *second)
{
	const struct symbol *a = first, *b = second;

	if (a->address != b->address)
		return COMPARE(a->address, b->address);
	if (a->rank != b->rank)
		return COMPARE(b->rank, a->rank);

	size_t a_length = strlen(a->name), b_length = strlen(b->name);

	return a_length != b_length ? COMPARE(a_length, b_length) : strcmp(a->name, b->name);
}

void symbol_table_finish(symbol_table *table)
{
	struct symbol *last = NULL;

	vec_sort(table, compare_symbols);
	vec_foreach(symbol, table) {
		uint64_t distance = last ? symbol->address - last->address : 0;

		/* A label inside a function is not another function. */
		if (last &&
		    (!distance || (symbol->unsized && !last->unsized && distance < last->size)))
			continue;
		if (last && last->unsized)
			last->size = MIN(last->size, distance);
		last = last ? last + 1 : table->items;
		*last = *symbol;
	}
	table->count = last ? last + 1 - table->items : 0;
}

const struct symbol *symbol_table_floor(const symbol_table *table, uint64_t address)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &table->items[low - 1] : NULL;
}

const struct symbol *symbol_table_find(const symbol_table *table, uint64_t address)
{
	const struct symbol *symbol = symbol_table_floor(table, address);

	return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

static const char *terminate(struct slice text)
{
	((char *)text.data)[text.size] = '\0';
	return text.data;
}

void symbol_table_read_kallsyms(symbol_table *table, char *text, bool is_cut)
{
	struct kernel_symbol found;

	for (char *line; (line = strsep(&text, "\n"));) {
		if (!kallsyms_parse(line, &found))
			continue;
		vec_push(table,
			 (struct symbol){ .address = found.address,
					  .size = KERNEL_FUNCTION_MAX,
					  .name = terminate(found.name),
					  .origin = found.module.size ? terminate(found.module)
								      : NULL,
					  .rank = (int)table->count,
					  .unsized = true });
	}
	if (is_cut && table->count)
		table->items[table->count - 1].size = 0;
	symbol_table_finish(table);
}

/* A line reads "start size name", in hexadecimal. Later code replaces earlier at one address. */
void symbol_table_read_jit_map(symbol_table *table, char *text)
{
	for (char *line; (line = strsep(&text, "\r\n"));) {
		struct symbol symbol = { .rank = (int)table->count };

		symbol.address = strtoull(line, &line, 16);
		symbol.size = strtoull(line, &line, 16);
		symbol.name = line + strspn(line, " \t");
		if (symbol.size && *symbol.name)
			vec_push(table, symbol);
	}
	symbol_table_finish(table);
}
