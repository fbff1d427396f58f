#include "gator-convert/schedule.h"

/* A thread may start on one core at the very time that it leaves another, in either order. */
static void end_double(struct schedule *schedule, struct core_schedule *core, int64_t time)
{
	if (!core->has_double)
		return;
	core->has_double = schedule->cores[core->other_core].has_double = false;
	if (time > core->doubling.time)
		flaw_note(&schedule->log->flaws[FLAW_TWO_CORES], core->doubling);
}

static void look_for_double(struct schedule *schedule, const struct row *row)
{
	uint16_t latest = schedule->latest_cores[row->subject];
	struct core_schedule *core = &schedule->cores[row->core], *other = &schedule->cores[latest];

	schedule->latest_cores[row->subject] = row->core;
	if (other == core || other->running != row->subject || other->has_pending ||
	    schedule->log->threads.all.items[row->subject].is_many)
		return;
	end_double(schedule, other, row->time);
	core->has_double = other->has_double = true;
	core->other_core = latest;
	other->other_core = row->core;
	core->doubling = other->doubling =
		(struct flaw){ .line = row->line, .time = row->time, .thread = row->subject };
}

static void begin_gap(struct schedule *schedule, int32_t number, int64_t time, uint64_t lost)
{
	struct core_schedule *core = &schedule->cores[number];

	if (!core->has_gap)
		core->gap = (struct event){ .kind = EVENT_LOSS,
					    .core = number,
					    .time = time - schedule->log->time.first };
	core->gap.loss.lost += lost;
	core->has_gap = true;
	end_double(schedule, core, time);
	core->running = core->interrupted = THREAD_NONE;
}

static void end_gap(struct schedule *schedule, struct core_schedule *core, int64_t time)
{
	if (!core->has_gap)
		return;
	core->has_gap = false;
	core->gap.loss.length = time - schedule->log->time.first - core->gap.time;
	event_emit(&schedule->sink, &core->gap);
}

void schedule_start(struct schedule *schedule, struct log *log, struct event_sink sink)
{
	*schedule = (struct schedule){ .log = log,
				       .sink = sink,
				       .cores = xzalloc(log->cores, sizeof(*schedule->cores)),
				       .latest_cores =
					       xzalloc(log->threads.all.count, sizeof(uint16_t)) };
	for (int core = 0; core < log->cores; core++)
		schedule->cores[core] = (struct core_schedule){ .running = THREAD_NONE,
								.interrupted = THREAD_NONE };
	for (size_t core = 0; core < log->lost_at_start.count; core++)
		if (log->lost_at_start.items[core])
			begin_gap(schedule, (int32_t)core, log->time.first,
				  log->lost_at_start.items[core]);
	for (size_t i = THREAD_IDLE + 1; i < log->threads.all.count; i++) {
		const struct log_thread *thread = &log->threads.all.items[i];
		struct event event = { .kind = EVENT_THREAD,
				       .core = NO_CORE,
				       .tid = thread->tid,
				       .thread = { .change = THREAD_LINKED,
						   .pid = thread->pid,
						   .image = IMAGE_UNKNOWN } };

		event_emit(&sink, &event);
		if (thread->name == INTERN_NONE)
			continue;
		event.thread.change = THREAD_NAMED;
		event.thread.name = intern_get(&log->threads.names, thread->name);
		event_emit(&sink, &event);
	}
}

static struct event event_for(const struct schedule *schedule, enum event_kind kind,
			      const struct row *row, uint32_t thread)
{
	const struct log *log = schedule->log;

	return (struct event){ .kind = kind,
			       .core = row->core,
			       .tid = thread == THREAD_NONE ? IDLE_TID
							    : log->threads.all.items[thread].tid,
			       .time = row->time - log->time.first };
}

static void run(struct schedule *schedule, const struct row *row, enum wait_reason why)
{
	struct core_schedule *core = &schedule->cores[row->core];
	struct event event = event_for(schedule, EVENT_SWITCH, row, row->subject);

	end_gap(schedule, core, row->time);
	event.outgoing = why;
	event_emit(&schedule->sink, &event);
	if (core->running != THREAD_IDLE)
		core->interrupted = core->running;
	end_double(schedule, core, row->time);
	if (row->subject != THREAD_IDLE)
		look_for_double(schedule, row);
	core->running = row->subject;
	core->since = row->time;
	core->has_pending = false;
}

static void run_pending(struct schedule *schedule, struct core_schedule *core)
{
	run(schedule, &core->pending, core->pending.detail);
	core->interrupted = THREAD_NONE;
}

static void settle(struct schedule *schedule, struct core_schedule *core, int64_t now)
{
	if (core->has_pending && core->pending.time != now)
		run_pending(schedule, core);
}

static void defer(struct core_schedule *core, const struct row *row, uint32_t next)
{
	core->has_pending = true;
	core->pending = *row;
	core->pending.subject = next;
}

static void add_value(const struct schedule *schedule, const struct row *row)
{
	struct event event = event_for(schedule, EVENT_COUNTER, row, THREAD_NONE);
	int64_t value = row->value;

	for (int i = row->detail; i < schedule->log->counters.items[row->subject].decimals; i++)
		if (__builtin_mul_overflow(value, 10, &value))
			value = row->value < 0 ? INT64_MIN : INT64_MAX;
	event.counter.index = row->subject;
	event.counter.value = value;
	event_emit(&schedule->sink, &event);
}

static bool is_stray(const struct core_schedule *core, uint32_t thread)
{
	if (thread == THREAD_IDLE || thread == THREAD_NONE || core->running == THREAD_NONE)
		return false;

	/* Some logs give a switch in before the switch out that made way for it. */
	return thread != core->running && thread != core->interrupted;
}

/* Whether something else took the core before the interval that ends here was over. */
static bool is_overlapped(const struct core_schedule *core, const struct row *row)
{
	bool is_in_idle_interval =
		core->running == THREAD_IDLE && core->interrupted == row->subject;

	return core->running != THREAD_NONE && core->since < row->time && !is_in_idle_interval;
}

static void take_stop(struct schedule *schedule, struct core_schedule *core, const struct row *row)
{
	bool is_busy = core->running != THREAD_IDLE && core->running != THREAD_NONE;
	struct flaw flaw = { .line = row->line, .time = row->time, .thread = row->subject };

	if (core->has_gap ||
	    (is_busy && (row->subject == core->running || row->subject == THREAD_NONE)))
		defer(core, row, THREAD_IDLE);
	else if (row->kind == ROW_END && is_overlapped(core, row))
		flaw_note(&schedule->log->flaws[FLAW_OVERLAP], flaw);
	else if (row->kind == ROW_STOP && schedule->log->has_switch_outs &&
		 is_stray(core, row->subject))
		flaw_note(&schedule->log->flaws[FLAW_NOT_RUNNING], flaw);
}

static void take_loss(struct schedule *schedule, const struct row *row)
{
	int last = row->detail ? schedule->log->cores - 1 : row->core;

	for (int core = row->core; core <= last; core++) {
		if (schedule->cores[core].has_pending)
			run_pending(schedule, &schedule->cores[core]);
		begin_gap(schedule, core, row->time, core == row->core ? row->value : 0);
	}
}

void schedule_take(struct schedule *schedule, const struct row *row, const char *text)
{
	struct core_schedule *core = &schedule->cores[row->core];
	struct event event;

	settle(schedule, core, row->time);
	switch (row->kind) {
	case ROW_RUN:
		if (core->has_pending && core->pending.subject == THREAD_IDLE &&
		    row->subject == THREAD_IDLE)
			run_pending(schedule, core);
		else
			run(schedule, row,
			    core->has_pending && !row->detail ? core->pending.detail : row->detail);
		break;
	case ROW_STOP:
	case ROW_END:
		take_stop(schedule, core, row);
		break;
	case ROW_IDLE_END:
		if (core->running == THREAD_IDLE && core->interrupted != THREAD_NONE)
			defer(core, row, core->interrupted);
		break;
	case ROW_IDLE_STATE:
		event = event_for(schedule, EVENT_IDLE, row, THREAD_NONE);
		event.idle_state = (int32_t)row->value;
		event_emit(&schedule->sink, &event);
		break;
	case ROW_LOSS:
		take_loss(schedule, row);
		break;
	case ROW_COUNTER:
		add_value(schedule, row);
		break;
	default:
		event = event_for(schedule, EVENT_ANNOTATION, row,
				  row->subject == THREAD_NONE ? core->running : row->subject);
		event.annotation.text = text;
		event_emit(&schedule->sink, &event);
	}
}

void schedule_finish(struct schedule *schedule)
{
	for (int core = 0; core < schedule->log->cores; core++) {
		settle(schedule, &schedule->cores[core], schedule->log->time.last);
		end_gap(schedule, &schedule->cores[core], schedule->log->time.last);
	}
	for (int core = 0; core < schedule->log->cores; core++)
		end_double(schedule, &schedule->cores[core], schedule->log->time.last);
	free(schedule->latest_cores);
	free(schedule->cores);
}
