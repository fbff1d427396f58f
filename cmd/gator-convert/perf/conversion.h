/* Makes a capture of a recording by perf or simpleperf. See gator-perf(7). */
#pragma once

#include "gator-convert/input.h"
#include "gator-convert/options.h"

/* Prints the capture's path. After a failure there is no capture. */
int convert_recording(const struct options *options, struct input *input, struct error *error);
