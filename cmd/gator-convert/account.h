/* What is said of a conversion: in the capture, and to the user. */
#pragma once

#include "gator-convert/readers/reader.h"

/* The capture then points into the log, which must outlive it. */
void describe_capture(struct capture *capture, const struct log *log);

/* Once the schedule has been followed: adds its flaws to the warnings, and those to the capture. */
void describe_doubts(struct capture *capture, struct log *log);

void tell_how_it_was_read(const struct log *log, const struct format *format);
