/*
 * All that a capture says of itself, in four parts that it owns. A producer builds one for the
 * writer, and a source lends one that is constant. Code that needs one part takes only that.
 */
#pragma once

#include "capture/doubts.h"
#include "capture/facts.h"
#include "capture/losses.h"
#include "capture/settings.h"

struct capture {
	struct capture_facts facts;
	struct settings settings;
	struct losses losses;
	struct doubts doubts;
};

void capture_init(struct capture *capture);
void capture_free(struct capture *capture);

/* Adds the capture's doubts to `doubts`, with those that follow from its losses and counters. */
void capture_list_doubts(const struct capture *capture, struct doubts *doubts);
