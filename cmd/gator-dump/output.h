/* The file that -o names, in place of stdout. A report that fails or dies leaves it as it was. */
#pragma once

#include "gator-dump/options.h"

enum overwriting { MAY_OVERWRITE, MUST_BE_NEW };

/* Exits if the file cannot be written. */
void output_redirect(const char *path, enum overwriting overwriting, const struct options *options);

/* Puts what stdout was given in the file's place, or exits. Without a file it does nothing. */
void output_keep(void);

/* For output that is read as it comes: stdout goes straight to the file, which is emptied first. */
void output_stream(const char *path, const struct options *options);
