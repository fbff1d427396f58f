/*
 * Watches the events for what --trigger names, and tells a sink each time that it happens. It
 * borrows the recorder and the sink's context.
 */
#pragma once

#include "apc/annotation.h"
#include "gator-record/flight/occasion.h"
#include "gator-record/recorder.h"

/* A marker that claims to be older than this at the last tick is taken to be this old. */
#define MARKER_DELAY_NS (400 * NS_PER_MS)

/* The sources must be open. Fails, and returns NULL, for a trigger that could never fire. */
struct triggers *triggers_new(struct recorder *recorder, struct occasion_sink sink,
			      struct error *error);
/* Accepts NULL. */
void triggers_free(struct triggers *triggers);

void triggers_see(struct triggers *triggers, const struct event *event);

/* The trigger that an annotation's text matches, or NULL. Whether it may fire is for the caller. */
const struct trigger_spec *triggers_find_marker(const struct triggers *triggers, struct slice text);
void triggers_fire_marker(struct triggers *triggers, const struct trigger_spec *spec,
			  const struct annotation_head *head, int32_t tid);

/* After every counter has been read. */
void triggers_tick(struct triggers *triggers, int64_t now);

/* Warns, once, of those that have had nothing to watch. */
void triggers_report(struct triggers *triggers);
