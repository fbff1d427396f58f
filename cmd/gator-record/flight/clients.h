/*
 * What a flight recorder makes of annotating programs. Anyone may be one, so only those that it
 * trusts can set off a snapshot, or push much out of its memory. It begins zeroed but for its first
 * three fields, which it borrows.
 */
#pragma once

#include "gator-record/flight/triggers.h"
#include "gator-record/history/history.h"

#include <sys/socket.h>

/* One connection. Its owner fills in the peer, and zeroes the rest. */
struct flight_client {
	struct ucred peer;
	struct annotation_client id;
	bool is_trusted;
	size_t left_out; /* bytes, since its last message that was kept */
	bool is_stored;
	int32_t source; /* if so */
};

struct flight_clients {
	struct recorder *recorder;
	struct history *history;
	struct triggers *triggers;

	uint32_t stored;        /* clients, so far */
	int64_t period_start;   /* of the others' allowance */
	size_t others_received; /* in that period */
	bool has_refused_trigger;
};

/*
 * Takes a greeting and whole messages. None says that the client has gone. Returns false for an
 * untrusted one that only wastes the recorder's time.
 */
bool flight_clients_take(struct flight_clients *clients, struct flight_client *client,
			 struct slice stream);
