/* What the fuzz targets share. */
#pragma once

#include "util/slice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Stops with a finding unless the condition holds. */
#define require(condition) ((condition) ? (void)0 : __builtin_trap())

/* Takes a byte from the front of the input, to choose settings by. Zero when there are no more. */
uint8_t fuzz_take_byte(struct slice *input);

/* Takes a piece whose length is given by the byte before it, as one read() might return. */
struct slice fuzz_take_piece(struct slice *input);

/* A directory of this process's own. */
const char *fuzz_directory(void);

/* Replaces a file there. Without contents, it is only removed. */
void fuzz_write_file(const char *name, struct slice contents);

/* The input is captured.xml, a NUL, capture-info.xml or nothing, a NUL, and the data file. */
void fuzz_capture(struct slice input);

/* Converts the input, with two options. */
void fuzz_conversion(struct slice input, char *option, char *other_option);
