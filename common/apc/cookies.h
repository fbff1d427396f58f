/*
 * Hands out the cookies of a capture that is being written, and packs their names. Each is made on
 * first use, which keeps the common ones to a single byte. It begins zeroed but for its first three
 * fields, which it borrows.
 */
#pragma once

#include "capture/facts.h"
#include "util/buffer.h"

struct cookies {
	const struct capture_facts *facts;
	const struct intern *images;
	size_t *pending; /* grows by the bytes of each name */

	int32_t count;
	struct buffer names;   /* messages for a name frame */
	VEC(int32_t) by_image; /* 0 until it is first used */
	struct idmap by_module_start, by_pid;

	/* Processes without a program, which wait to be named after a thread. */
	VEC(struct nameless_process) nameless;
	struct idmap nameless_by_cookie; /* a place in those */
	struct idmap by_tid;             /* the cookies of threads linked since the last drain */
};

void cookies_free(struct cookies *cookies);

int32_t cookie_of_image(struct cookies *cookies, uint32_t image);

/* For a frame in a module, this also turns the address into an offset in the module. */
int32_t cookie_of_kernel_frame(struct cookies *cookies, uint64_t *address);

/* These take a THREAD_LINKED and a THREAD_NAMED. */
int32_t cookie_of_link(struct cookies *cookies, const struct event *link);
void cookies_note_name(struct cookies *cookies, const struct event *naming);

/* Appends the names of all new cookies to the messages of a name frame. */
void cookies_drain(struct cookies *cookies, struct buffer *frame);
