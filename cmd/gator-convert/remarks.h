/*
 * The two things that a line which is no record can say: the unit of the timestamps, and that the
 * tracer lost events. The whole line must say so. Nothing is made of words within a sentence.
 */
#pragma once

#include "gator-convert/vocabulary.h"

static inline bool is_comment(struct slice line)
{
	return *line.data == '#' || *line.data == '%' ||
	       (line.size > 1 && *line.data == '/' && line.data[1] == '/');
}

/* As "# times in us" and "unit: ms". Returns a constant, or NULL. */
const struct time_unit *remark_unit(struct slice line);

/* The same for one among other words, which deserves no more than a warning. */
const struct time_unit *remark_unit_within(struct slice line);

/* As "CPU:2 [LOST 12 EVENTS]". Each figure is left as it was if the line does not give it. */
bool remark_loss(struct slice line, uint64_t *core, uint64_t *count);
