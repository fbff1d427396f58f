/* A gate's verdict, put into words. */
#pragma once

#include "gator-dump/analysis/gate.h"

extern const char *const verdict_names[VERDICTS], *const finding_names[];

/* Sentences, which it owns. */
struct reasons {
	string_list lines;
	struct pool pool;
};

/* Why the verdict is what it is, what could have been seen, and what to do. `labels` are by row. */
void reasons_make(struct reasons *reasons, const struct gate *gate, const char *const *labels);
void reasons_free(struct reasons *reasons);

/* Once the report is printed: ends standard error with both, and returns the exit status. */
int verdict_give(enum verdict verdict, const struct reasons *reasons, bool fail_inconclusive);
