#include "gator-record/flight/clients.h"

#include "cli/cli.h"
#include "gator-record/flight/control.h"
#include "gator-record/perf/session.h"

/* Of the memory: what one message may take, and what the untrusted may in each --keep-last. */
#define MESSAGE_SHARE 4
#define OTHERS_SHARE  8

/* About what a client's greeting and its going take. */
#define CLIENT_SIZE 48

#define REMEDY_TRUST "name that program with --pid, or run it after --"

/* Whether a process is the command, one of the pids, or a child of those. */
static bool is_subject(struct recorder *recorder, int32_t pid)
{
	vec_foreach(chosen, &recorder->options.pids)
		if (*chosen == pid)
			return true;
	if (!recorder->perf || pid == recorder->command.pid)
		return pid && pid == recorder->command.pid;

	/* Its fork may still be in the rings. */
	if (recorder->capture.facts.stop_reason == STOP_UNKNOWN)
		perf_session_drain_now(recorder->perf);

	const struct task_process *process =
		idmap_get(&tracker_tasks(recorder->perf->tracker)->processes, pid);

	return process && process->is_marked;
}

/* A program that was chosen for recording may well run as another user. */
static void greet(struct flight_clients *clients, struct flight_client *client,
		  struct slice greeting)
{
	annotation_parse_greeting(greeting, &client->id);
	client->is_trusted =
		control_allows(client->peer.uid) || is_subject(clients->recorder, client->peer.pid);
}

static void look_for_trigger(struct flight_clients *clients, const struct flight_client *client,
			     struct slice message)
{
	struct annotation_head head = annotation_parse_head(message);
	const struct trigger_spec *spec = triggers_find_marker(clients->triggers, head.text);

	if (spec && client->is_trusted) {
		triggers_fire_marker(clients->triggers, spec, &head, client->id.tid);
	} else if (spec && !clients->has_refused_trigger) {
		cli_warn("ignoring a trigger from pid %d, whose user %u may not read the capture",
			 (int)client->peer.pid, (unsigned)client->peer.uid);
		cli_hint(REMEDY_TRUST);
		clients->has_refused_trigger = true;
	}
}

static bool take_room(struct flight_clients *clients, const struct flight_client *client,
		      size_t size, int64_t now)
{
	struct recorder *recorder = clients->recorder;
	const struct flight_options *options = &recorder->options.flight;
	size_t memory = (size_t)options->keep_size;

	if (now - clients->period_start >= options->keep_ns) {
		clients->period_start = now;
		clients->others_received = 0;
	}
	if (!client->is_trusted && clients->others_received + size > memory / OTHERS_SHARE) {
		recorder_warn(
			recorder, DOUBT_ANNOTATIONS, REMEDY_TRUST,
			"some annotations of other users' programs were left out, for being too many");
		return false;
	}
	if (size > memory / MESSAGE_SHARE) {
		recorder_warn(
			recorder, DOUBT_ANNOTATIONS, "raise --keep-size",
			"some annotations were left out, for being over a quarter of --keep-size");
		return false;
	}
	clients->others_received += client->is_trusted ? 0 : size;
	return true;
}

/* The greeting waits for the first message that is kept. */
static void store(struct flight_clients *clients, struct flight_client *client,
		  struct slice message, int64_t now)
{
	struct buffer greeting = { 0 };

	if (!take_room(clients, client, message.size + (client->is_stored ? 0 : CLIENT_SIZE),
		       now)) {
		client->left_out += message.size;
		return;
	}
	client->left_out = 0;
	if (!client->is_stored) {
		client->is_stored = true;
		client->source = (int32_t)(clients->stored++ & INT32_MAX);
		annotation_add_greeting(&greeting, client->id);
		history_add_annotations(
			clients->history, client->source,
			(struct slice){ .data = greeting.data, .size = greeting.size }, now);
		buffer_free(&greeting);
	}
	history_add_annotations(clients->history, client->source, message, now);
}

bool flight_clients_take(struct flight_clients *clients, struct flight_client *client,
			 struct slice stream)
{
	int64_t now = recorder_now(clients->recorder);

	if (!stream.size && client->is_stored)
		history_add_annotations(clients->history, client->source, stream, now);
	while (stream.size) {
		struct slice message = annotation_take(&stream);

		if (*message.data == ANNOTATION_GREETING) {
			greet(clients, client, message);
			continue;
		}
		store(clients, client, message, now);
		look_for_trigger(clients, client, message);
	}
	return client->is_trusted ||
	       client->left_out < (size_t)clients->recorder->options.flight.keep_size;
}
