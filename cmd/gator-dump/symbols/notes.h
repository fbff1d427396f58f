/*
 * A note is a made-up frame that says what a thread was doing, or why its stack is missing. It has
 * a location where no code can be, so stacks, reports and exports take it for a function.
 */
#pragma once

#include "capture/images.h"
#include "gator-dump/symbols/function.h"
#include "util/text.h"

#define NOTE_IMAGE "[state]"

enum note {
	/* The innermost frame of all that is not a sample, in the order of enum span_state */
	NOTE_RUNNING,
	NOTE_RUNNABLE,
	NOTE_IO,
	NOTE_SLEEPING,
	NOTE_UNKNOWN,

	/* In place of its stack */
	NOTE_NO_STACK,
	NOTE_NOT_SAMPLED,
	NOTE_SHORT_WAIT,
	NOTE_EARLIER_WAIT,
	NOTE_NEW_THREAD,
	NOTES,
};

static inline struct location note_location(enum note note)
{
	return (struct location){ .image = IMAGE_UNKNOWN, .offset = UINT64_MAX - note };
}

/* NULL for any other location. */
static inline const char *note_name(struct location location)
{
	static const char *const names[NOTES] = {
		[NOTE_RUNNING] = "[running]",
		[NOTE_RUNNABLE] = "[runnable]",
		[NOTE_IO] = "[I/O wait]",
		[NOTE_SLEEPING] = "[sleeping]",
		[NOTE_UNKNOWN] = "[records lost]",
		[NOTE_NO_STACK] = "[no stack]",
		[NOTE_NOT_SAMPLED] = "[not sampled]",
		[NOTE_SHORT_WAIT] = "[short wait]",
		[NOTE_EARLIER_WAIT] = "[since before the capture]",
		[NOTE_NEW_THREAD] = "[new thread]",
	};
	uint64_t note = UINT64_MAX - location.offset;

	return location.image == IMAGE_UNKNOWN && note < NOTES ? names[note] : NULL;
}

static inline bool function_is_note(const struct function *function)
{
	return text_equal(function->path, NOTE_IMAGE);
}
