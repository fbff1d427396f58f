/*
 * A doubt is a reason why a figure may not be the truth. A list holds each once, in order of
 * arrival, and owns their text. A zeroed list is empty.
 */
#pragma once

#include "util/intern.h"

enum doubt_code {
	DOUBT_STORED,     /* the recorder or the converter said it, and kept it in the capture */
	DOUBT_INCOMPLETE, /* the capture ends before the recording did */
	DOUBT_DAMAGE,     /* some of its data does not decode */
	DOUBT_FLAW,       /* it breaks a rule of the format */
	DOUBT_UNREAD,     /* it holds something of a kind that is not shown */
	DOUBT_FOREIGN,    /* it carries another tool's data, which is not meant for us */
	DOUBT_UNOBSERVED, /* its producer did not see something that reports would use */
	DOUBT_LOSS,       /* the kernel dropped records, or slowed the sampling */
	DOUBT_COUNTER,    /* a counter is missing, or scaled */
	DOUBT_ESTIMATE,   /* the range is finer than the readings */
	DOUBT_SYMBOLS,    /* a file that might have named functions was refused */
};

struct doubt {
	enum doubt_code code;
	const char *text;
};

struct doubts {
	VEC(struct doubt) all;
	struct intern texts;
};

/* Returns whether the doubt is new. */
bool doubts_add(struct doubts *doubts, enum doubt_code code, const char *format, ...)
	PRINTF_LIKE(3, 4);

bool doubts_contain(const struct doubts *doubts, const char *text);
size_t doubts_count(const struct doubts *doubts, enum doubt_code code);
void doubts_free(struct doubts *doubts);
