/* What the capture and the user are told about a recording, and about what it lacks. */
#pragma once

#include "gator-convert/perf/replay.h"

/* Fills in the facts that the events do not give. Call it before the first is written. */
void describe_recording(const struct replay *replay, const char *name);

/* Adds the doubts that follow from how it was recorded. Call it after the last event. */
void judge_recording(struct replay *replay);

void tell_of_recording(const struct replay *replay, const char *name);
