/*
 * --keep-last: a recording that goes into memory, and decides when a snapshot of it is due. The
 * flight owns its history, its triggers and its socket, and borrows the recorder.
 */
#pragma once

#include "apc/energy.h"
#include "gator-record/flight/clients.h"

/* Before the sources open. Fails, and returns NULL, if no snapshot could be written. */
struct flight *flight_new(struct recorder *recorder, struct error *error);
/* Accepts NULL. */
void flight_free(struct flight *flight);

/* Once the sources are open. */
int flight_arm(struct flight *flight, struct error *error);

struct history *flight_history(struct flight *flight);

void flight_take(struct flight *flight, const struct event *event);

/* As flight_clients_take(). */
bool flight_take_annotations(struct flight *flight, struct flight_client *client,
			     struct slice stream);

/* Says what the rows are that the history will be given. Both are borrowed. */
void flight_describe_energy(struct flight *flight, const struct energy_layout *layout,
			    const char *meter);

/* These answer SIGUSR2 and SIGCHLD. */
void flight_take_signal(struct flight *flight, pid_t sender);
void flight_reap(struct flight *flight);

/* After every source's tick. */
void flight_tick(struct flight *flight, int64_t now);

void flight_show_progress(const struct flight *flight, int64_t now);

/* Once the recording has ended: writes the last snapshot, which is then the recorder's capture. */
int flight_finish(struct flight *flight, struct error *error);
