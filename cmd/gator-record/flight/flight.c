#include "gator-record/flight/flight.h"

#include "cli/cli.h"
#include "gator-record/flight/triggers.h"
#include "gator-record/flight/writers.h"
#include "gator-record/history/excerpt.h"
#include "gator-record/perf/session.h"
#include "util/number.h"
#include "util/signals.h"
#include "util/text.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

/* A snapshot waits this long, since Arm's client sends its annotations every 100 ms. */
#define SETTLE_NS (120 * NS_PER_MS)

/* And this much longer for the kernel to say what a full ring lost. */
#define LOSS_REPORT_NS (300 * NS_PER_MS)

#define PENDING_MAX 64

struct flight {
	struct recorder *recorder;
	const struct flight_options *options;
	struct history history;
	struct snapshot_setup setup;
	struct writers writers;
	struct triggers *triggers;
	struct flight_clients clients;
	struct control *control;

	occasion_list pending; /* in order of time */
	int64_t held_until;
	bool has_told_of_hold_off, has_told_of_size, has_told_of_limit;
};

static char *pattern_for(const char *given)
{
	size_t length = strlen(given);

	if (strcasestr(given, "@N"))
		return xstrdup(given);
	if (text_ends_with(given, "/"))
		return xasprintf("%s@F_@N", given);
	if (text_ends_with(given, ".apc"))
		length -= strlen(".apc");
	return xasprintf("%.*s_@N", (int)length, given);
}

/*
 * Chunks of many sizes come and go among small things that stay. glibc would learn to put them all
 * on its heap, whose holes then keep growing.
 */
static void keep_chunks_off_the_heap(void)
{
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, 16 * KIB);
#endif
}

struct flight *flight_new(struct recorder *recorder, struct error *error)
{
	struct flight *flight = xzalloc(1, sizeof(*flight));

	*flight = (struct flight){
		.recorder = recorder,
		.options = &recorder->options.flight,
		.setup.pattern = pattern_for(recorder_pattern(recorder)),
		.writers = { .recorder = recorder,
			     .history = &flight->history,
			     .setup = &flight->setup },
	};
	keep_chunks_off_the_heap();
	history_init(&flight->history, &recorder->capture.facts, flight->options->keep_size);

	/* To find out only when it matters would lose the night's work. */
	if (apc_output_check(flight->setup.pattern, recorder->capture.settings.title, error) == 0)
		return flight;
	flight_free(flight);
	return NULL;
}

void flight_free(struct flight *flight)
{
	if (!flight)
		return;
	control_close(flight->control);
	triggers_free(flight->triggers);
	history_free(&flight->history);
	vec_free(&flight->pending);
	free(flight->setup.pattern);
	free(flight);
}

static bool is_held_off(struct flight *flight, const struct occasion *occasion)
{
	if (occasion->time >= flight->held_until)
		return false;
	if (!flight->has_told_of_hold_off)
		cli_note("%s is ignored for %s more, in the hold-off", occasion->trigger,
			 format_duration(flight->held_until - occasion->time).text);
	flight->has_told_of_hold_off = true;
	return true;
}

static bool has_room_for_trigger(struct flight *flight)
{
	int64_t taken = flight->writers.automatic;

	vec_foreach(occasion, &flight->pending)
		taken += occasion->is_automatic;
	if (taken < flight->options->max_snapshots)
		return true;
	if (!flight->has_told_of_limit)
		cli_note("triggers are now ignored, since --max-snapshots is %" PRId64,
			 flight->options->max_snapshots);
	flight->has_told_of_limit = true;
	return false;
}

static void mark(struct flight *flight, const struct occasion *occasion)
{
	char *text = xasprintf("snapshot: %s", occasion->cause);

	history_add(&flight->history, &(struct event){ .kind = EVENT_ANNOTATION,
						       .core = NO_CORE,
						       .tid = occasion->tid,
						       .time = occasion->time,
						       .annotation.text = text });
	free(text);
}

static void add_pending(struct flight *flight, const struct occasion *occasion)
{
	struct occasion *place = vec_push(&flight->pending, *occasion);

	for (; place > flight->pending.items && place[-1].time > occasion->time; place--)
		place[0] = place[-1];
	*place = *occasion;
	mark(flight, occasion);
}

static bool take_occasion(void *self, const struct occasion *occasion)
{
	struct flight *flight = self;
	bool is_crowded = flight->pending.count >= PENDING_MAX;

	if (occasion->is_automatic &&
	    (is_crowded || is_held_off(flight, occasion) || !has_room_for_trigger(flight)))
		return false;
	if (is_crowded) {
		struct answer refusal = { 0 };

		error_set(&refusal.error, "%d snapshots are waiting already", PENDING_MAX);
		control_answer(occasion->client, &refusal);
		return false;
	}
	if (occasion->is_automatic) {
		flight->held_until = occasion->time + flight->options->hold_off_ns;
		flight->has_told_of_hold_off = false;
		cli_note("%s: %s", occasion->trigger, occasion->cause);
	}
	add_pending(flight, occasion);
	return true;
}

int flight_arm(struct flight *flight, struct error *error)
{
	struct occasion_sink sink = { .take = take_occasion, .context = flight };

	flight->triggers = triggers_new(flight->recorder, sink, error);
	if (!flight->triggers)
		return -1;
	flight->clients = (struct flight_clients){ .recorder = flight->recorder,
						   .history = &flight->history,
						   .triggers = flight->triggers };
	flight->control = control_open(flight->recorder, sink);
	if (!flight->control)
		cli_warn("--snapshot cannot reach this recorder (%m), but SIGUSR2 can");
	flight->setup.early_doubts = flight->recorder->capture.doubts.all.count;
	return 0;
}

struct history *flight_history(struct flight *flight)
{
	return &flight->history;
}

void flight_take(struct flight *flight, const struct event *event)
{
	if (event->kind == EVENT_LOSS)
		losses_add(&flight->recorder->capture.losses, event);
	history_add(&flight->history, event);
	if (flight->recorder->capture.facts.stop_reason != STOP_SNAPSHOT)
		triggers_see(flight->triggers, event);
}

bool flight_take_annotations(struct flight *flight, struct flight_client *client,
			     struct slice stream)
{
	return flight_clients_take(&flight->clients, client, stream);
}

void flight_describe_energy(struct flight *flight, const struct energy_layout *layout,
			    const char *meter)
{
	flight->setup.energy = layout;
	flight->setup.energy_meter = meter;
}

void flight_take_signal(struct flight *flight, pid_t sender)
{
	struct occasion occasion = { .trigger = "signal",
				     .time = recorder_now(flight->recorder),
				     .tid = getpid(),
				     .client = -1 };

	snprintf(occasion.cause, sizeof(occasion.cause), "pid %d sent SIGUSR2", (int)sender);
	take_occasion(flight, &occasion);
}

void flight_reap(struct flight *flight)
{
	writers_reap(&flight->writers);
}

static bool has_unreported_loss(const struct recorder *recorder)
{
	if (recorder->perf)
		vec_foreach(core, &recorder->perf->cores)
			if (ring_ends_full(&core->ring))
				return true;
	return false;
}

/* Where memory runs short, what follows a trigger may have no more of it than what came before. */
static bool is_due(const struct flight *flight, const struct occasion *occasion, int64_t now)
{
	int64_t waited = now - occasion->time, kept = occasion->time - flight->history.whole_from;
	int64_t wanted = MAX(flight->options->after_ns, SETTLE_NS);

	if (flight->history.whole_from && kept < MIN(waited, flight->options->keep_ns))
		return true;
	return waited >= wanted + (has_unreported_loss(flight->recorder) ? LOSS_REPORT_NS : 0);
}

/* Those that fall due together share one snapshot. */
static void start_what_is_due(struct flight *flight, int64_t now)
{
	occasion_list *pending = &flight->pending, due = { 0 };

	if (!writers_can_start(&flight->writers))
		return;
	while (due.count < pending->count && is_due(flight, &pending->items[due.count], now))
		vec_push(&due, pending->items[due.count]);
	if (!due.count)
		return;
	vec_drop_front(pending, due.count);
	writers_start(&flight->writers, due, now);
}

static void warn_of_size(struct flight *flight, int64_t now)
{
	int64_t kept = MAX(now - flight->history.whole_from, 0);

	if (flight->has_told_of_size || !flight->history.whole_from ||
	    kept >= flight->options->keep_ns)
		return;
	flight->has_told_of_size = true;
	cli_warn("%s holds only the last %s at present",
		 format_size(flight->options->keep_size).text, format_duration(kept).text);
	cli_hint("raise --keep-size, or lower the sample rate");
}

void flight_tick(struct flight *flight, int64_t now)
{
	bool goes_on = flight->recorder->capture.facts.stop_reason == STOP_UNKNOWN;
	int64_t earliest = now - MARKER_DELAY_NS;

	triggers_tick(flight->triggers, now);
	if (flight->pending.count)
		earliest = MIN(earliest, flight->pending.items[0].time);
	history_add_tick(&flight->history, now,
			 earliest - flight->options->keep_ns - TICK_REACH_NS);
	if (!goes_on)
		return;
	warn_of_size(flight, now);
	start_what_is_due(flight, now);
}

void flight_show_progress(const struct flight *flight, int64_t now)
{
	int64_t seconds = now / NS_PER_SEC, kept = MAX(now - flight->history.whole_from, 0);

	cli_progress("%" PRId64 ":%02" PRId64 "  keeping %.0f s in %s  %" PRId64
		     " written  %" PRIu64 " lost  (Ctrl-C stops)",
		     seconds / 60, seconds % 60,
		     (double)MIN(kept, flight->options->keep_ns) / NS_PER_SEC,
		     format_size(journal_size(&flight->history.journal)).text,
		     flight->writers.written, losses_total(&flight->recorder->capture.losses).lost);
}

static struct occasion describe_stop(const struct capture_facts *facts)
{
	struct occasion stop = {
		.trigger = "stop", .time = facts->duration_ns, .tid = getpid(), .client = -1
	};
	size_t room = sizeof(stop.cause);

	if (facts->stop_reason == STOP_DURATION)
		snprintf(stop.cause, room, "the duration was up");
	else if (facts->stop_reason != STOP_EXIT)
		snprintf(stop.cause, room, "the recorder was stopped");
	else if (facts->exit_signal)
		snprintf(stop.cause, room, "the command was killed by %s",
			 format_signal(facts->exit_signal).text);
	else if (facts->exit_status >= 0)
		snprintf(stop.cause, room, "the command exited with status %d", facts->exit_status);
	else
		snprintf(stop.cause, room, "what was recorded exited");
	return stop;
}

/* Whatever still waits for a snapshot gets this one. */
int flight_finish(struct flight *flight, struct error *error)
{
	struct recorder *recorder = flight->recorder;
	struct occasion stop = describe_stop(&recorder->capture.facts);
	struct answer answer = { 0 };

	control_close(flight->control);
	flight->control = NULL;
	add_pending(flight, &stop);
	triggers_report(flight->triggers);

	int result = snapshot_write(recorder, &flight->history, &flight->setup,
				    flight->pending.items, &answer.error);

	writers_await(&flight->writers);
	if (result == 0)
		answer_with_path(&answer, recorder->output.path);
	vec_foreach(occasion, &flight->pending)
		control_answer(occasion->client, &answer);
	*error = answer.error;
	return result;
}
