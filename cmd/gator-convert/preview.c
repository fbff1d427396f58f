#include "gator-convert/preview.h"

#include "cli/table.h"
#include "util/number.h"

static const struct table_column columns[] = {
	{ .heading = "Line" },
	{ .heading = "Time (s)" },
	{ .heading = "Core" },
	{ .heading = "TID" },
	{ .heading = "Thread", .alignment = ALIGN_LEFT },
	{ .heading = "What happened", .alignment = ALIGN_LEFT },
};

static void add_thread(struct table *table, const struct log *log, const struct row *row)
{
	bool has_thread = row->kind < ROW_IDLE_STATE || row->kind >= ROW_MARKER;
	uint32_t subject = log_subject(log, row);

	if (!has_thread || subject == THREAD_NONE) {
		table_null(table);
		table_null(table);
		return;
	}
	const struct log_thread *thread = &log->threads.all.items[subject];

	table_integer(table, thread->tid);
	if (thread->name == INTERN_NONE)
		table_text(table, subject == THREAD_IDLE ? "idle" : NULL);
	else
		table_text(table, intern_get(&log->threads.names, thread->name));
}

static void add_value(struct table *table, const struct log *log, const struct row *row)
{
	double scale = 1;

	for (int i = 0; i < row->detail; i++)
		scale *= 10;
	table_printf(table, "%s is %s", log->counters.items[row->subject].counter.name,
		     format_real((double)row->value / scale).text);
}

void preview_wakeup(struct table *table, const char *what, struct waker waker)
{
	static const char *const wakers[WAKER_KINDS] = { [WAKER_UNKNOWN] = "",
							 [WAKER_SOFTIRQ] = " by a softirq",
							 [WAKER_INTERRUPT] = " by an interrupt",
							 [WAKER_TIMER] = " by a timer" };

	if (waker.kind != WAKER_THREAD)
		table_printf(table, "%s%s", what, wakers[waker.kind]);
	else if (waker.stranger)
		table_printf(table, "%s by %s", what, waker.stranger);
	else
		table_printf(table, "%s by thread %" PRId32, what, waker.tid);
}

static void add_event(struct table *table, const struct log *log, const struct shown_row *shown)
{
	static const char *const stops[] = { [WAIT_OTHER] = "stops",
					     [WAIT_PREEMPTED] = "is preempted",
					     [WAIT_IO] = "stops to wait for I/O" };
	const struct row *row = &shown->row;

	switch (row->kind) {
	case ROW_RUN:
		table_text(table, row->subject == THREAD_IDLE ? "the core idles" : "runs");
		break;
	case ROW_STOP:
	case ROW_END:
	case ROW_IDLE_END:
		table_text(table, stops[row->detail]);
		break;
	case ROW_IDLE_STATE:
		if (row->value == IDLE_STATE_AWAKE)
			table_text(table, "the core wakes");
		else
			table_printf(table, "the core enters idle state %" PRId64, row->value);
		break;
	case ROW_BIRTH:
	case ROW_EXIT:
		table_text(table, row->kind == ROW_BIRTH ? "is created" : "exits");
		break;
	case ROW_WAKEUP:
	case ROW_READY:
		preview_wakeup(table, row->kind == ROW_READY ? "is ready" : "is woken",
			       log_waker(log, row));
		break;
	case ROW_COUNTER:
		add_value(table, log, row);
		break;
	case ROW_LOSS:
		table_printf(table, "a gap begins, with %" PRId64 " events lost", row->value);
		break;
	default:
		table_printf(table, "marker: %s", shown->text);
	}
}

void preview_print(const struct log *log)
{
	if (!log->shown.count)
		return;

	struct table *table = table_open(TABLE_TEXT, columns, ARRAY_SIZE(columns));

	vec_foreach(shown, &log->shown) {
		const struct row *row = &shown->row;

		table_integer(table, (int64_t)row->line);
		table_printf(table, "%s%lld.%09lld", row->time < 0 ? "-" : "",
			     llabs(row->time / NS_PER_SEC), llabs(row->time % NS_PER_SEC));
		table_integer_or_null(table, row->core, row->kind != ROW_LOSS || !row->detail);
		add_thread(table, log, row);
		add_event(table, log, shown);
	}
	table_close(table);
}
