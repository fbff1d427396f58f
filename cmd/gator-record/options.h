/*
 * The command line, merged over session.xml. The options own their lists, whose strings are in argv
 * or in the settings' pool.
 */
#pragma once

#include "capture/settings.h"
#include "gator-record/flight/options.h"
#include "gator-record/processes.h"
#include "target/inventory.h"
#include "unwind/setup.h"

/* SPEC=N. The period is 0 if there was no number. */
struct counted_spec {
	const char *spec;
	int64_t period;
};

struct options {
	string_list command; /* with a NULL after the last, or empty */
	pid_list pids;
	const char *awaited_process;
	const char *marker; /* to send to a running capture, instead of recording */
	bool system_wide, force, ignores_annotations, thread_timers, waits;
	int64_t min_wait_ns;
	enum unwind_method unwind;
	size_t stack_size; /* 0 for the default */
	const char *configuration;
	string_list counters, metrics;
	VEC(struct counted_spec) by_function;
	struct counted_spec trigger; /* of the samples; its spec is NULL for the timer */
	struct flight_options flight;
	struct inventory_options inventory;
};

/* Fills in zeroed options, and overrides the settings. Exits on a bad option or session.xml. */
void options_parse(int argc, char **argv, struct options *options, struct settings *settings);
void options_free(struct options *options);

_Noreturn void options_help(void);
