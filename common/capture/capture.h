/*
 * All that a capture says of itself, in parts that it owns. A producer builds one for the
 * writer, and a source lends one that is constant. Code that needs one part takes only that.
 */
#pragma once

#include "capture/coverage.h"
#include "capture/doubts.h"
#include "capture/facts.h"
#include "capture/losses.h"
#include "capture/settings.h"

struct capture {
	struct capture_facts facts;
	struct settings settings;
	struct losses losses;
	struct coverage coverage;
	struct doubts doubts;
};

void capture_init(struct capture *capture);
void capture_free(struct capture *capture);

/* Adds the capture's doubts to `doubts`, with those that follow from its other parts. */
void capture_list_doubts(const struct capture *capture, struct doubts *doubts);

/* Adds only those that follow from how the recording went, which are known once it has ended. */
void capture_judge_outcome(const struct capture *capture, struct doubts *doubts);
