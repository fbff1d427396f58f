#include "perf/wakeups.h"

bool wakeup_format_read(const char *text, struct wakeup_format *format)
{
	return trace_format_field(text, "common_flags", &format->flags) &&
	       trace_format_field(text, "common_pid", &format->current) &&
	       trace_format_field(text, "pid", &format->woken);
}

struct wakeup wakeup_decode(const struct wakeup_format *format, const struct perf_sample *sample)
{
	int64_t flags = trace_field_value(&format->flags, sample->raw);
	int32_t current = (int32_t)trace_field_value(&format->current, sample->raw);
	struct waker waker = { .kind = WAKER_THREAD, .tid = current };

	/* A softirq may be interrupted. The idle thread only finishes interrupts' work. */
	if ((flags & TRACE_IN_SOFTIRQ) && !(flags & TRACE_IN_INTERRUPT))
		waker.kind = WAKER_SOFTIRQ;
	else if ((flags & TRACE_IN_INTERRUPT) || current == IDLE_TID)
		waker = (struct waker){ .kind = WAKER_INTERRUPT };
	return (struct wakeup){ .tid = (int32_t)trace_field_value(&format->woken, sample->raw),
				.waker = waker };
}
