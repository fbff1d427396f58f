/* The energy report. */
#include "cli/cli.h"
#include "gator-dump/analysis/meters.h"
#include "gator-dump/analysis/usage.h"
#include "gator-dump/reports.h"

#include <math.h>
#include <stdio.h>

#define TEXT_THREADS 10

static const struct table_column channel_columns[] = {
	{ .field = "channel", .heading = "CHANNEL", .alignment = ALIGN_LEFT },
	{ .field = "joules", .heading = "JOULES" },
	{ .field = "mean_watts", .heading = "MEAN W" },
	{ .field = "peak_watts", .heading = "PEAK W" },
	{ .field = "mean_volts", .heading = "MEAN V" },
	{ .field = "mean_amps", .heading = "MEAN A" },
	{ .field = "measured_ns", .heading = "MEASURED" },
};

static const struct table_column thread_columns[] = {
	{ .field = "channel", .heading = "CHANNEL", .alignment = ALIGN_LEFT },
	{ .field = "pid", .heading = "PID" },
	{ .field = "tid", .heading = "TID" },
	{ .field = "name", .heading = "THREAD", .alignment = ALIGN_LEFT },
	{ .field = "running_ns", .heading = "RUNNING" },
	{ .field = "share_percent", .heading = "SHARE" },
	{ .field = "estimated_joules", .heading = "ESTIMATED JOULES" },
};

static void add_channel_name(struct table *table, const struct capture_counter *counter)
{
	if (counter->is_probed)
		table_integer(table, counter->channel);
	else
		table_printf(table, "%s: %s", counter->style.title, counter->style.name);
}

/* The meter of another quantity on the same channel of a probe, or NULL. */
static const struct meter *companion(const struct meters *meters, const struct meter *power,
				     enum energy_field field)
{
	vec_foreach(meter, &meters->all) {
		const struct capture_counter *counter = meter->counter;

		if (power->counter->is_probed && counter->is_probed &&
		    counter->channel == power->counter->channel && counter->field == field)
			return meter;
	}
	return NULL;
}

static void print_channels(const struct dump *dump, const struct meters *meters)
{
	struct table *table =
		table_open(dump->options->format, channel_columns, ARRAY_SIZE(channel_columns));

	vec_foreach(meter, &meters->all) {
		if (!counter_measures_power(meter->counter))
			continue;
		add_channel_name(table, meter->counter);
		table_real(table, meter_sum(meter));
		table_real(table, meter_mean(meter));
		table_real(table, meter->peak);
		table_real(table, meter_mean(companion(meters, meter, FIELD_VOLTAGE)));
		table_real(table, meter_mean(companion(meters, meter, FIELD_CURRENT)));
		table_duration(table, meter->measured_ns);
	}
	table_close(table);
}

static void add_shares(const struct dump *dump, struct table *table, const struct meter *meter,
		       const struct usage *usage, double all)
{
	size_t rows =
		dump_rows(dump, usage->threads.count, dump->options->per_thread ? 0 : TEXT_THREADS);

	vec_foreach(row, &usage->threads) {
		int64_t running = row->time[SPAN_RUNNING];

		if (!rows || running <= 0 || thread_is_idle(row->thread))
			continue;
		rows--;
		add_channel_name(table, meter->counter);
		table_integer(table, row->thread->pid);
		table_integer(table, row->thread->tid);
		table_text(table, row->thread->name);
		table_duration(table, running);
		table_percent(table, (double)running, all);
		table_real(table, meter_sum(meter) * (double)running / all);
	}
}

static void print_estimates(struct dump *dump, const struct meters *meters, int64_t all_running_ns)
{
	struct usage usage;

	replay_for(&dump->view, usage_observer(&usage, &dump->view));
	if (dump->options->format == TABLE_TEXT)
		puts("An estimate: all the energy, idle time's too, shared among the recorded\n"
		     "threads by their running time");

	struct table *table =
		table_open(dump->options->format, thread_columns, ARRAY_SIZE(thread_columns));

	vec_foreach(meter, &meters->all)
		if (counter_measures_power(meter->counter))
			add_shares(dump, table, meter, &usage, (double)all_running_ns);
	table_close(table);
	usage_free(&usage);
}

/*
 * Energy is the whole board's, so a filter chooses whose shares to show and does not enlarge them.
 * Returns the running time of every thread on every core.
 */
static int64_t measure_board(struct view *view, struct meters *meters)
{
	const struct filter *chosen = view->filter;
	struct filter everything = { .from = chosen->from, .to = chosen->to };
	struct usage usage;

	view_set_filter(view, &everything);
	replay_for(view, meters_observer(meters, view), usage_observer(&usage, view));
	usage_free(&usage);
	view_set_filter(view, chosen);
	return usage.busy_ns;
}

int report_energy(struct dump *dump)
{
	const struct options *options = dump->options;
	struct meters meters;
	int64_t all_running_ns = measure_board(&dump->view, &meters);
	bool any = false;

	vec_foreach(meter, &meters.all)
		any |= counter_measures_power(meter->counter);
	if (!any) {
		cli_note("the capture has no energy data");
		cli_hint("record with --energy, or with a counter in watts or joules");
	}
	if (any && !facts_cover_all_threads(dump->view.facts))
		cli_note(
			"energy is machine-wide, and includes that of threads which were not recorded");
	if (!options->per_thread)
		print_channels(dump, &meters);
	if (any && options->format == TABLE_TEXT && !options->per_thread)
		putchar('\n');
	if (options->per_thread || (any && options->format == TABLE_TEXT))
		print_estimates(dump, &meters, all_running_ns);
	meters_free(&meters);
	return EXIT_SUCCESS;
}
