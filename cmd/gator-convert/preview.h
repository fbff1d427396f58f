/* What --dry-run shows: a log's first rows, as they were understood. */
#pragma once

#include "cli/table.h"
#include "gator-convert/log.h"

/* Prints a table on stdout, or nothing if the log has no rows. Its threads must have their tids. */
void preview_print(const struct log *log);

/* Adds a cell that says `what` happened to a thread, and by which waker. */
void preview_wakeup(struct table *table, const char *what, struct waker waker);
