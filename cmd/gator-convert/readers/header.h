/* What a table's columns hold. */
#pragma once

#include "gator-convert/log.h"
#include "gator-convert/readers/cells.h"

struct columns {
	size_t count;
	struct field_name names[CELLS_MAX];
	size_t stretchy; /* the column of text that white space may have split, or `count` */
};

/* Fills in `columns` if the line is a header. `cells` is scratch space. */
bool header_parse(const struct log *log, struct slice line, char separator, struct cells *cells,
		  struct columns *columns);

/* From a list as --columns takes it. */
void columns_from_list(const struct options *options, const char *list, struct columns *columns);

void columns_describe(const struct log *log, const struct columns *columns, struct buffer *out);
