/*
 * Each process's own figures: which processes are read, and when. One that has not run cannot have
 * changed, so the switches say which are due. They queue, and each tick reads as many as it has
 * time for.
 */
#include "gator-record/figures/ledger.h"
#include "gator-record/perf/session.h"

#include <errno.h>
#include <string.h>

/* A tick stops reading after so long, once it has read so many. */
#define BUDGET_NS      (2 * NS_PER_MS)
#define READINGS_LEAST 8

/* So many processes have their files held, from their second reading. */
#define HOLDERS_MAX 16

struct process {
	struct account account;
	struct ledger_page page;
	bool is_due, was_read;
	bool first_thread_exited;
	bool is_gone; /* and waits for its parent to be read */

	struct process *parent;
	VEC(struct process *) children;
	bool has_gone_children;
	bool has_strays; /* what it next inherits may be from others than those children */
};

struct figures {
	struct recorder *recorder;
	struct ledger ledger;
	struct idmap processes; /* by pid */
	pid_list due;
	size_t holders;
	int32_t command; /* its pid, even once it has been reaped; or 0 */
};

static int32_t pid_of(const struct process *process)
{
	return process->account.files.pid;
}

static struct process *find(const struct figures *figures, int32_t pid)
{
	return idmap_get(&figures->processes, pid);
}

/* A zombie still exists. */
static bool exists(const struct process *process)
{
	return !process->is_gone && (kill(pid_of(process), 0) == 0 || errno != ESRCH);
}

static void make_due(struct figures *figures, struct process *process)
{
	if (!process || process->is_due)
		return;
	process->is_due = true;
	vec_push(&figures->due, pid_of(process));
}

static void adopt(struct process *parent, struct process *child)
{
	child->parent = parent;
	if (parent)
		vec_push(&parent->children, child);
}

static struct process *add(struct figures *figures, int32_t pid)
{
	struct process *process = xzalloc(1, sizeof(*process));

	process->account.files.pid = pid;
	idmap_put(&figures->processes, pid)->pointer = process;
	return process;
}

static void hold_files(struct figures *figures, struct process *process)
{
	if (process->account.files.are_held || figures->holders == HOLDERS_MAX)
		return;
	process_files_hold(&process->account.files);
	figures->holders++;
}

static void destroy(struct process *process)
{
	process_files_release(&process->account.files);
	vec_free(&process->children);
	free(process);
}

/* It must be out of its parent's list. Children that were waiting for it are then read again. */
static void forget(struct figures *figures, struct process *process)
{
	vec_foreach(child, &process->children) {
		(*child)->parent = NULL;
		make_due(figures, *child);
	}
	if (pid_of(process) == figures->command)
		figures->command = 0;
	figures->holders -= process->account.files.are_held;
	idmap_remove(&figures->processes, pid_of(process));
	destroy(process);
}

/* The kernel gives the greater of the command's peak and those of the children that it reaped. */
static int64_t final_peak(const struct figures *figures, const struct process *process)
{
	const struct account *account = &process->account;
	int64_t peak = figures->recorder->command.peak_resident;

	if (pid_of(process) != figures->command || !account->has_final_faults)
		return 0;
	return !account->status.reaped_faults.all || peak <= process->page.peak ? peak : 0;
}

static void retire(struct figures *figures, struct process *process)
{
	ledger_store(&figures->ledger, &process->page, &process->account);
	ledger_close_ended(&figures->ledger, &process->page, &process->account,
			   final_peak(figures, process));
	forget(figures, process);
}

/* Whether every child that it can reap is in its list. Orphans go to the first process. */
static bool knows_children(const struct figures *figures, const struct process *process)
{
	const struct recorder *recorder = figures->recorder;

	return recorder->perf && !losses_total(&recorder->capture.losses).lost &&
	       !process->has_strays && pid_of(process) != 1 &&
	       (!process->account.is_older || recorder->perf->system_wide);
}

/*
 * A child is usually reaped before its last moments can be read. But they are in what its parent
 * inherits, and if it is the only one to have gone, all of that is its own.
 */
static void bury_children(struct figures *figures, struct process *parent)
{
	struct account *account = &parent->account;
	VEC(struct process *) gone = { 0 };
	size_t kept = 0;

	vec_foreach(child, &parent->children) {
		if (account->has_reaped ? !exists(*child) : (*child)->is_gone)
			vec_push(&gone, *child);
		else
			parent->children.items[kept++] = *child;
	}
	parent->children.count = kept;

	bool is_exact = account_knows_inheritance(account);

	vec_foreach(child, &gone) {
		if (gone.count == 1 && account->has_reaped && is_exact &&
		    knows_children(figures, parent) && knows_children(figures, *child) &&
		    !(*child)->children.count)
			account_settle(&(*child)->account, account);
		retire(figures, *child);
	}
	parent->has_strays = !is_exact || (account->knows_io && !account->is_io_current);
	parent->has_gone_children = account->has_reaped = false;
	account->inherited = (struct totals){ 0 };
	vec_free(&gone);
}

static void note_gone(struct figures *figures, struct process *process)
{
	process->is_gone = true;
	if (!process->parent) {
		retire(figures, process);
		return;
	}
	process->parent->has_gone_children = true;
	make_due(figures, process->parent);
}

static bool is_last_poll(const struct figures *figures)
{
	return figures->recorder->capture.facts.stop_reason != STOP_UNKNOWN;
}

/* Returns whether there was anything to read. The process may have been freed. */
static bool poll_process(struct figures *figures, struct process *process)
{
	struct account *account = &process->account;

	if (process->was_read && !account->has_final_faults)
		hold_files(figures, process);

	bool is_held_back = pid_of(process) == figures->command && !figures->ledger.now;
	bool is_read = !is_held_back && !process->is_gone && !account->has_final_faults &&
		       account_read(account);

	process->is_due = false;
	process->was_read |= is_read;
	if (task_is_kernel_thread(&account->status) && !process->parent) {
		forget(figures, process);
		return is_read;
	}
	if (is_read && !process->parent && account->status.parent != pid_of(process))
		adopt(find(figures, account->status.parent), process);
	ledger_store(&figures->ledger, &process->page, account);
	if (account->has_reaped || process->has_gone_children)
		bury_children(figures, process);
	if (!is_read && !exists(process))
		note_gone(figures, process);
	else if ((is_read && account->may_soon_exec) ||
		 (task_is_exiting(&account->status) && !is_last_poll(figures)))
		make_due(figures, process);
	return is_read;
}

/* What becomes due meanwhile waits for the next poll, unless there will be none. */
static void poll_due(struct figures *figures, int64_t deadline)
{
	pid_list *due = &figures->due;
	size_t count = due->count, done = 0, readings = 0;

	while (done < (is_last_poll(figures) ? due->count : count)) {
		struct process *process = find(figures, due->items[done++]);

		if (process && process->is_due && poll_process(figures, process) &&
		    ++readings >= READINGS_LEAST && recorder_now(figures->recorder) > deadline)
			break;
	}
	vec_drop_front(due, done);
}

static void note_running(struct figures *figures, int32_t tid)
{
	const struct task_thread *thread =
		tasks_find(tracker_tasks(figures->recorder->perf->tracker), tid);

	if (thread)
		make_due(figures, find(figures, thread->process->pid));
}

static void on_switch(void *self, const struct event *event)
{
	if (event->tid != IDLE_TID)
		note_running(self, event->tid);
}

/* Its id has gone to another process, whose any further reading would seem to be. */
static void drop(struct figures *figures, struct process *process)
{
	struct process *parent = process->parent;

	if (parent) {
		vec_foreach(child, &parent->children)
			if (*child == process)
				*child = parent->children.items[parent->children.count - 1];
		parent->children.count--;
		parent->has_strays = true;
	}
	forget(figures, process);
}

/* Without a fork to go by, a process is new unless /proc says that it is older than the capture. */
static struct process *discover(struct figures *figures, const struct event *event)
{
	const struct recorder *recorder = figures->recorder;
	int32_t pid = event->thread.pid;
	struct process *process = add(figures, pid);
	int32_t parent =
		recorder->perf ? tasks_process(tracker_tasks(recorder->perf->tracker), pid)->parent
			       : 0;
	struct task_status status;

	if (parent)
		adopt(find(figures, parent), process);
	else
		process->account.is_older =
			!event->time || !process_read_status(&process->account.files, &status) ||
			(int64_t)status.start_ticks <
				recorder->capture.facts.uptime / clock_tick_ns();
	return process;
}

static void on_thread(void *self, const struct event *event)
{
	struct figures *figures = self;
	enum thread_change change = event->thread.change;
	int32_t pid = event->thread.pid ? event->thread.pid : event->tid;
	struct process *process = find(figures, pid);

	if (process && process->first_thread_exited && change == THREAD_LINKED &&
	    event->tid == pid) {
		drop(figures, process);
		process = NULL;
	}
	if (!process && (change == THREAD_EXISTED || change == THREAD_LINKED))
		process = discover(figures, event);
	if (!process)
		return;

	/* A thread that calls exec takes over its first thread's id, and is then given a name. */
	process->account.lost_threads |=
		event->tid == pid ? process->first_thread_exited : change == THREAD_EXITED;
	if (event->tid == pid)
		process->first_thread_exited = change == THREAD_EXITED;
	make_due(figures, process);
}

static void on_command_ended(void *self)
{
	struct figures *figures = self;
	struct process *process = find(figures, figures->command);

	if (process) {
		account_read(&process->account);
		make_due(figures, process);
	}
}

/* Reading thousands of processes after time zero would let the rings overflow. */
static void survey(void *self)
{
	poll_due(self, INT64_MAX);
}

/* Until it calls exec the command is a copy of the recorder, of which nothing is to be stored. */
static void follow_command(struct figures *figures)
{
	struct process *process = add(figures, figures->command);

	hold_files(figures, process);
	account_start_afresh(&process->account);
}

static void make_all_due(struct figures *figures)
{
	idmap_foreach(slot, &figures->processes)
		make_due(figures, slot->pointer);
}

/* A thread may have run in a gap, or all along, with no switch to say so. */
static void close_all(void *self)
{
	struct figures *figures = self;
	const struct capture *capture = &figures->recorder->capture;

	if (!facts_cover_all_threads(&capture->facts) || losses_total(&capture->losses).lost)
		make_all_due(figures);
	poll_due(figures, INT64_MAX);
	idmap_foreach(slot, &figures->processes) {
		const struct process *process = slot->pointer;

		if (process->first_thread_exited && process->account.status.threads <= 1)
			ledger_close_ended(&figures->ledger, &process->page, &process->account, 0);
		else
			ledger_close_living(&figures->ledger, &process->account);
	}
}

static void tick(void *self, int64_t now)
{
	struct figures *figures = self;
	const struct recorder *recorder = figures->recorder;

	ledger_begin_poll(&figures->ledger, now);
	if (recorder->capture.facts.no_switches)
		make_all_due(figures);
	if (is_last_poll(figures)) {
		close_all(figures);
		return;
	}
	poll_due(figures, now ? recorder_now(recorder) + BUDGET_NS : INT64_MAX);

	/* These will have run by the next tick, without any switch to say so. */
	for (int core = 0; recorder->perf && core < recorder->capture.facts.cores; core++)
		note_running(figures, tracker_running(recorder->perf->tracker, core));
}

static void close_source(void *self)
{
	struct figures *figures = self;

	idmap_foreach(slot, &figures->processes)
		destroy(slot->pointer);
	idmap_free(&figures->processes);
	vec_free(&figures->due);
	free(figures);
}

int process_figures_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .survey = survey,
							     .switched = on_switch,
							     .thread_changed = on_thread,
							     .tick = tick,
							     .command_ended = on_command_ended,
							     .settle = close_all,
							     .close = close_source };
	struct figures *figures = xzalloc(1, sizeof(*figures));

	(void)error;
	*figures = (struct figures){ .recorder = recorder, .command = recorder->command.pid };
	ledger_open(&figures->ledger, recorder);
	if (figures->command)
		follow_command(figures);
	recorder_add_source(recorder, &operations, figures);
	return 0;
}
