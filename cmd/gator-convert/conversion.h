/* One conversion, from opening the log to the account of how it was read. */
#pragma once

#include "gator-convert/input.h"
#include "gator-convert/options.h"
#include "util/error.h"

/* Prints the capture's path, or a dry run's rows. After a failure or an interruption there is no
 * capture. */
int convert_log(const struct options *options, struct input *input, struct error *error);
