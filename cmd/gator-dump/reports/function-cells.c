#include "gator-dump/reports/function-cells.h"

void add_function_cells(struct table *table, const struct function *function,
			enum inlining inlining)
{
	int line = function ? function->line : 0;

	table_text(table, function ? function->file : NULL);
	table_integer_or_null(table, line, line);
	if (function)
		table_boolean(table, inlining == ALWAYS_INLINED);
	else
		table_null(table);
}

const char *inlining_mark(enum inlining inlining)
{
	if (inlining == PARTLY_INLINED)
		return " [partly inlined]";
	return inlining == ALWAYS_INLINED ? " [inlined]" : "";
}
