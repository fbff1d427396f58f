/*
 * Sorts a log's rows by time, in memory that does not grow with the log. Rows of one time keep
 * their order. What does not fit in memory waits in a file.
 */
#pragma once

#include "util/error.h"
#include "util/slice.h"

enum row_kind {
	ROW_RUN,        /* `subject` is a thread; `detail` is why the one before it stopped */
	ROW_STOP,       /* the same, for the thread's own stop */
	ROW_END,        /* of a thread's interval */
	ROW_IDLE_END,   /* of an idle interval */
	ROW_BIRTH,      /* of `subject` */
	ROW_EXIT,       /* likewise */
	ROW_IDLE_STATE, /* `value` */
	ROW_COUNTER,    /* `subject` is a counter; `value` has `detail` decimal places */
	ROW_LOSS,       /* `value` events went missing after this time; on every core if `detail` */
	ROW_MARKER,     /* `subject` is a thread; `value` is the length of the text */
	ROW_WAKEUP,     /* of `subject`, by `waker`; `detail` is the waker's kind */
	ROW_READY,      /* the same, in a word that may also mean that the thread was preempted */
};

/* In the `detail` of an exit or a wake-up: `subject` and `waker` are mentions, and not threads. */
#define ROW_MENTIONS 8

struct row {
	int64_t time;
	union {
		int64_t value;
		struct {
			uint32_t waker;  /* or THREAD_NONE */
			uint32_t target; /* the core that is to run the thread, plus 1; or 0 */
		};
	};
	uint64_t line; /* of the log; log_add() fills it in */
	uint32_t subject;
	uint16_t core;
	uint8_t kind, detail;
};

/* `text` is a marker's, and otherwise NULL. It and the row last only for the call. */
typedef int row_function(void *context, const struct row *row, const char *text);

/* Takes over a file that is open for reading and writing. spool_free() closes it. */
struct spool *spool_new(int fd);
void spool_free(struct spool *spool);

/* Copies the row, and a marker's text. A failed write is reported later, by spool_check(). */
void spool_add(struct spool *spool, const struct row *row, const char *text);
int spool_check(const struct spool *spool, struct error *error);

/*
 * Gives `take` the rows in order, and can be called only once. It stops if `take` returns -1, which
 * must then have set the error.
 */
int spool_replay(struct spool *spool, row_function *take, void *context, struct error *error);
