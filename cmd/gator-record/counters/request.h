/*
 * The counters that this capture is to hold, each with the source that reads it. The recorder owns
 * the requests. They borrow from its inventory and its facts, and do not move once the sources
 * begin to open.
 */
#pragma once

#include "capture/facts.h"
#include "machine/probe.h"
#include "target/inventory.h"

struct recorder;

struct request {
	struct capture_counter counter;
	const struct catalogue_event *event;
	struct binding binding;
	uint32_t index; /* among the capture's counters, once accepted */
	int64_t total;  /* so far, for one that perf counts */
};

typedef VEC(struct request) request_list;

/*
 * A source calls one of these for each request that is its to serve. Accepting copies the counter
 * into the facts, so its style must be settled first. Skipping copies `reason`.
 */
void request_accept(struct recorder *recorder, struct request *request);
void request_skip(struct recorder *recorder, const struct request *request, const char *reason);

/* Says in one line which counters will be missing. */
void requests_report_skipped(struct recorder *recorder);

/* Whether both count the same thing, as two clusters' own counters do. */
bool requests_are_alike(const struct request *a, const struct request *b);
