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
	uint16_t latest = schedule->threads[row->subject].core;
	struct core_schedule *core = &schedule->cores[row->core], *other = &schedule->cores[latest];

	schedule->threads[row->subject].core = row->core;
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

/* Emits what the core's next switch must follow. */
static void end_gap(struct schedule *schedule, struct core_schedule *core, int64_t time)
{
	if (core->has_held)
		event_emit(&schedule->sink, &core->held);
	core->has_held = false;
	if (!core->has_gap)
		return;
	core->has_gap = false;
	core->gap.loss.length = time - schedule->log->time.first - core->gap.time;
	event_emit(&schedule->sink, &core->gap);
}

static void announce(struct schedule *schedule, uint32_t index, int64_t time,
		     enum thread_change change)
{
	const struct log *log = schedule->log;
	const struct log_thread *thread = &log->threads.all.items[index];
	struct event event = {
		.kind = EVENT_THREAD,
		.core = NO_CORE,
		.tid = thread->tid,
		.time = time - log->time.first,
		.thread = { .change = change, .pid = thread->pid, .image = IMAGE_UNKNOWN }
	};

	schedule->threads[index].life = change == THREAD_EXITED ? LIFE_OVER : LIFE_ALIVE;
	if (change == THREAD_NAMED && thread->name == INTERN_NONE)
		return;
	if (change == THREAD_NAMED)
		event.thread.name = intern_get(&log->threads.names, thread->name);
	event_emit(&schedule->sink, &event);
}

static void begin_life(struct schedule *schedule, uint32_t thread, int64_t time)
{
	announce(schedule, thread, time, THREAD_LINKED);
	announce(schedule, thread, time, THREAD_NAMED);
}

/* A thread that is heard of after its exit, with no birth between, is the same one by its name. */
static void need_life(struct schedule *schedule, uint32_t thread, int64_t time)
{
	if (schedule->threads[thread].life == LIFE_UNBORN)
		begin_life(schedule, thread, time);
	else if (schedule->threads[thread].life == LIFE_OVER)
		announce(schedule, thread, time, THREAD_NAMED);
}

void schedule_start(struct schedule *schedule, struct log *log, struct event_sink sink)
{
	*schedule = (struct schedule){ .log = log,
				       .sink = sink,
				       .cores = xzalloc(log->cores, sizeof(*schedule->cores)),
				       .threads = xzalloc(log->threads.all.count,
							  sizeof(*schedule->threads)) };
	log->knows_preemptions |= log_implies_preemptions(log);
	for (int core = 0; core < log->cores; core++)
		schedule->cores[core] = (struct core_schedule){ .running = THREAD_NONE,
								.interrupted = THREAD_NONE };
	for (size_t core = 0; core < log->lost_at_start.count; core++)
		if (log->lost_at_start.items[core])
			begin_gap(schedule, (int32_t)core, log->time.first,
				  log->lost_at_start.items[core]);
	for (uint32_t i = THREAD_IDLE + 1; i < log->threads.all.count; i++)
		if (!log->threads.all.items[i].is_born)
			begin_life(schedule, i, log->time.first);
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

static void follow_threads(struct schedule *schedule, const struct row *row, enum wait_reason why)
{
	uint32_t leaving = schedule->cores[row->core].running;
	struct thread_schedule *thread = &schedule->threads[row->subject];

	if (why == WAIT_PREEMPTED && leaving != THREAD_NONE &&
	    schedule->threads[leaving].core == row->core)
		schedule->threads[leaving].is_ready = schedule->log->knows_preemptions = true;
	if (row->subject == THREAD_IDLE)
		return;
	need_life(schedule, row->subject, row->time);
	schedule->log->unwoken += thread->has_run && !thread->is_ready && row->subject != leaving;
	thread->has_run = true;
	thread->is_ready = false;
}

static void run(struct schedule *schedule, const struct row *row, enum wait_reason why)
{
	struct core_schedule *core = &schedule->cores[row->core];
	struct event event = event_for(schedule, EVENT_SWITCH, row, row->subject);

	end_gap(schedule, core, row->time);
	event.outgoing = why;
	follow_threads(schedule, row, why);
	core->has_held = schedule->log->mentions.all.count;
	if (core->has_held)
		core->held = event;
	else
		event_emit(&schedule->sink, &event);
	if (core->running != THREAD_IDLE)
		core->interrupted = core->running;
	end_double(schedule, core, row->time);
	if (row->subject != THREAD_IDLE)
		look_for_double(schedule, row);
	core->left = core->running;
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

/* A word such as "ready" makes both a wake-up and a stop, since it may be either. */
static bool is_only_woken(const struct schedule *schedule, const struct row *row)
{
	return row->detail == WAIT_PREEMPTED && schedule->threads[row->subject].is_ready;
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
		 is_stray(core, row->subject) && !is_only_woken(schedule, row))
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

/* Whether the thread is on a core, or was until this very moment. Then it is only preempted. */
static bool take_preemption(struct schedule *schedule, const struct row *row, uint32_t thread)
{
	struct core_schedule *core = &schedule->cores[schedule->threads[thread].core];
	enum waker_kind waker = log_waker(schedule->log, row).kind;
	bool may_be = row->kind == ROW_READY && waker == WAKER_UNKNOWN;

	if (core->running == thread && !core->has_pending)
		return true;
	if (may_be && core->running == thread && core->pending.time == row->time)
		core->pending.detail = WAIT_PREEMPTED;
	else if (may_be && core->has_held && core->left == thread && core->since == row->time)
		core->held.outgoing = WAIT_PREEMPTED;
	else
		return false;
	schedule->threads[thread].is_ready = schedule->log->knows_preemptions = true;
	return true;
}

/* A thread that goes where the log cannot follow it would seem to wait for a core. */
static bool is_followed(const struct log *log, const struct row *row)
{
	const struct timebase *time = &log->time;
	size_t stream = log_stream((uint16_t)(row->target - 1), false);

	if (row->time < MAX(time->first, log->wakeups_from) || row->time > time->last)
		return false;
	return !row->target ||
	       (stream < time->streams.count && time->streams.items[stream].started);
}

static void take_wakeup(struct schedule *schedule, const struct row *row, uint32_t thread)
{
	struct log *log = schedule->log;
	struct event event = event_for(schedule, EVENT_WAKEUP, row, thread);

	if (!is_followed(log, row) ||
	    (!log->has_early_wakeups &&
	     (schedule->threads[thread].is_ready || take_preemption(schedule, row, thread))))
		return;
	need_life(schedule, thread, row->time);
	schedule->threads[thread].is_ready = true;
	event.sample.waker = log_waker(log, row);
	event_emit(&schedule->sink, &event);
	log->wakeups++;
}

static void take_news(struct schedule *schedule, const struct row *row)
{
	uint32_t thread = log_subject(schedule->log, row);

	if (thread == THREAD_NONE || thread == THREAD_IDLE)
		return;

	bool is_alive = schedule->threads[thread].life == LIFE_ALIVE;

	if (row->kind == ROW_BIRTH && !is_alive)
		begin_life(schedule, thread, row->time);
	else if (row->kind == ROW_EXIT && is_alive)
		announce(schedule, thread, row->time, THREAD_EXITED);
	else if (row->kind >= ROW_WAKEUP)
		take_wakeup(schedule, row, thread);
}

static enum wait_reason reason_for_stop(const struct schedule *schedule, const struct row *next)
{
	const struct core_schedule *core = &schedule->cores[next->core];
	const struct log *log = schedule->log;

	if (next->detail)
		return next->detail;
	if (core->has_pending)
		return core->pending.detail;
	return log_implies_preemptions(log) && next->subject != THREAD_IDLE &&
			       next->subject != core->running && core->running != THREAD_IDLE
		       ? WAIT_PREEMPTED
		       : WAIT_OTHER;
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
			run(schedule, row, reason_for_stop(schedule, row));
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
	case ROW_BIRTH:
	case ROW_EXIT:
	case ROW_WAKEUP:
	case ROW_READY:
		take_news(schedule, row);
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
	free(schedule->threads);
	free(schedule->cores);
}
