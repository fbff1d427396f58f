/* Who woke whom, from a sample of the sched_waking tracepoint or of sched_wakeup. */
#pragma once

#include "capture/event.h"
#include "machine/trace-format.h"
#include "perf/record.h"

/* What a tracepoint's common_flags say that it fired in. */
#define TRACE_IN_INTERRUPT 0x48 /* or in an NMI */
#define TRACE_IN_SOFTIRQ   0x10

struct wakeup_format {
	struct trace_field flags, current, woken;
};

struct wakeup {
	int32_t tid; /* of the thread that is woken */
	struct waker waker;
};

/* Takes the text of the tracepoint's format. Returns false if a field is missing. */
bool wakeup_format_read(const char *text, struct wakeup_format *format);

/*
 * Both ids are as the first pid namespace has them, whichever the sample's own are. The waker has
 * no stranger's name: only the caller knows which threads are recorded.
 */
struct wakeup wakeup_decode(const struct wakeup_format *format, const struct perf_sample *sample);

/* Whether the user's part of the stack is the waker's own, and the capture's business. */
static inline bool waker_has_user_stack(const struct waker *waker)
{
	return waker->tid != IDLE_TID && !waker->stranger;
}
