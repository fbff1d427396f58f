#include "gator-convert/perf/preview.h"

#include "gator-convert/preview.h"
#include "util/text.h"

static const struct table_column columns[] = {
	{ .heading = "Time (s)" },
	{ .heading = "Core" },
	{ .heading = "TID" },
	{ .heading = "Thread", .alignment = ALIGN_LEFT },
	{ .heading = "What happened", .alignment = ALIGN_LEFT },
};

static void add_stack(const struct preview *preview, const struct event *event)
{
	const struct replay *replay = preview->replay;
	const struct location *leaf = event->sample.stack;
	const char *image = path_base(intern_get(replay_images(replay), leaf->image));

	if (event->kind == EVENT_SAMPLE)
		table_printf(preview->table, "a sample at %s+0x%" PRIx64 ", %zu deep", image,
			     leaf->offset, event->sample.depth);
	else if (event->kind == EVENT_WAIT)
		table_printf(preview->table, "leaves its core, %zu deep", event->sample.depth);
	else
		table_printf(preview->table, "%" PRId64 " of %s at %s+0x%" PRIx64,
			     event->sample.amount,
			     replay->capture->facts.counters.items[event->sample.counter].name,
			     image, leaf->offset);
}

static void take_event(void *context, const struct event *event)
{
	struct preview *preview = context;
	const struct replay *replay = preview->replay;
	bool has_stack = event_has_stack(event), is_wakeup = event->kind == EVENT_WAKEUP;

	if (event->kind == EVENT_LOSS)
		losses_add(&replay->capture->losses, event);
	if (preview->rows == DRY_RUN_ROWS ||
	    (!has_stack && !is_wakeup && event->kind != EVENT_SWITCH))
		return;
	const struct task_thread *thread = tasks_find(tracker_tasks(replay->tracker), event->tid);

	if (!preview->rows++)
		preview->table = table_open(TABLE_TEXT, columns, ARRAY_SIZE(columns));
	table_printf(preview->table, "%" PRId64 ".%09" PRId64, event->time / NS_PER_SEC,
		     event->time % NS_PER_SEC);
	table_integer_or_null(preview->table, event->core, replay->switches.knows_cores);
	table_integer(preview->table, event->tid);
	table_text(preview->table, thread ? thread->name : NULL);
	if (is_wakeup)
		preview_wakeup(preview->table, "is woken", event->sample.waker);
	else if (has_stack)
		add_stack(preview, event);
	else
		table_text(preview->table, event->tid == IDLE_TID ? "the core is left" : "runs");
}

struct event_sink preview_sink(struct preview *preview)
{
	return (struct event_sink){ .take = take_event, .context = preview };
}

void preview_finish(struct preview *preview)
{
	if (preview->table)
		table_close(preview->table);
}
