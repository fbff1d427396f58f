/* What is said of a conversion: in the capture, and to the user. */
#pragma once

#include "gator-convert/readers/reader.h"
#include "gator-convert/schedule.h"

/* The capture then points into the log, which must outlive it. */
void describe_capture(struct capture *capture, const struct log *log);

void tell_how_it_was_read(const struct schedule *schedule, const struct dialect *dialect);
