/* What --dry-run shows: a log's first rows, as they were understood. */
#pragma once

#include "gator-convert/log.h"

/* Prints a table on stdout, or nothing if the log has no rows. Its threads must have their tids. */
void preview_print(const struct log *log);
