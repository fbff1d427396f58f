/* Opens what the options name, and hands it to the converter of logs or to that of recordings. */
#pragma once

#include "gator-convert/options.h"
#include "util/error.h"

/* Prints the capture's path. After a failure there is no capture. */
int convert(const struct options *options, struct error *error);
