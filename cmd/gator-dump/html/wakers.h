/*
 * The distinct answers to "who woke it, and from where?", for the page. They borrow the view, and
 * the positions, to which they add the places that they name.
 */
#pragma once

#include "gator-dump/analysis/interrupts.h"
#include "gator-dump/analysis/places.h"
#include "gator-dump/analysis/positions.h"
#include "util/buffer.h"

struct wakers {
	const struct view *view;
	struct positions *positions;
	struct places places;
	struct interrupts interrupts;
	struct intern met;     /* as they were recorded */
	VEC(uint32_t) numbers; /* of each of those */
	struct intern settled;
};

void wakers_init(struct wakers *wakers, const struct view *view, struct positions *positions);
void wakers_free(struct wakers *wakers);

/* Counts from 1. */
uint32_t wakers_number(struct wakers *wakers, const struct wake *wakeup);

/* Adds the member "wakers". */
void wakers_describe(const struct wakers *wakers, struct buffer *json);
