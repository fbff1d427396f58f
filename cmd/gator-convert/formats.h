/* The kinds of log, and finding out which of them a log is. */
#pragma once

#include "gator-convert/readers/reader.h"

/* Returns a constant. An unknown name is a usage error, which lists the names. */
const struct format *format_named(const char *name);

/*
 * Returns the format that the options or the structure of `input`'s head call for, which is a
 * constant, or NULL if the log can be read two ways. `trial` is left with what reading the head in
 * that format found. It borrows `options` and the input's name, and the caller frees it in any
 * case.
 */
const struct format *format_choose(const struct options *options, const struct input *input,
				   struct log *trial, struct error *error);
