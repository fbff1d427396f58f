/* The energy report. */
#include "apc/energy.h"
#include "cli/cli.h"
#include "gator-dump/analysis/meters.h"
#include "gator-dump/analysis/usage.h"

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
	if (counter->meter)
		table_integer(table, counter->meter->channel);
	else
		table_printf(table, "%s: %s", counter->style.title, counter->style.name);
}

static double joules_of(const struct meter *meter)
{
	return meter->measured_ns ? meter->sum : NAN;
}

static const struct meter *companion(const meter_list *meters, const struct meter *power,
				     enum energy_field field)
{
	const struct energy_column *wanted = power->counter->meter;

	vec_foreach(meter, meters) {
		const struct energy_column *column = meter->counter->meter;

		if (wanted && column && column->channel == wanted->channel &&
		    column->field == field)
			return meter;
	}
	return NULL;
}

static void print_channels(const struct dump *dump, const meter_list *meters)
{
	struct table *table =
		table_open(dump->options->format, channel_columns, ARRAY_SIZE(channel_columns));

	vec_foreach(meter, meters) {
		if (!counter_measures_power(meter->counter))
			continue;
		add_channel_name(table, meter->counter);
		table_real(table, joules_of(meter));
		table_real(table, meter_mean(meter));
		table_real(table, meter->peak);
		table_real(table, meter_mean(companion(meters, meter, FIELD_VOLTAGE)));
		table_real(table, meter_mean(companion(meters, meter, FIELD_CURRENT)));
		table_duration(table, meter->measured_ns);
	}
	table_close(table);
}

/* Of every thread on every core: a filter chooses whose shares to show, and does not enlarge them.
 */
static int64_t all_running_time(struct dump *dump)
{
	const struct filter *chosen = dump->filter;
	struct filter everything = { .from = chosen->from, .to = chosen->to };
	struct usage usage;

	dump->filter = &everything;
	threads_select(&dump->threads, &everything);
	replay_for(dump, usage_observer(&usage, dump));
	usage_finish(&usage);
	usage_free(&usage);
	dump->filter = chosen;
	threads_select(&dump->threads, chosen);
	return usage.busy_ns;
}

static void add_shares(struct table *table, const struct meter *meter, const struct usage *usage,
		       double all)
{
	const struct dump *dump = usage->dump;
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
		table_real(table, joules_of(meter) * (double)running / all);
	}
}

static void print_estimates(struct dump *dump, const meter_list *meters)
{
	double all = (double)all_running_time(dump);
	struct usage usage;

	replay_for(dump, usage_observer(&usage, dump));
	usage_finish(&usage);
	if (dump->options->format == TABLE_TEXT)
		puts("An estimate: all the energy, idle time's too, shared among the recorded\n"
		     "threads by their running time");

	struct table *table =
		table_open(dump->options->format, thread_columns, ARRAY_SIZE(thread_columns));

	vec_foreach(meter, meters)
		if (counter_measures_power(meter->counter))
			add_shares(table, meter, &usage, all);
	table_close(table);
	usage_free(&usage);
}

int report_energy(struct dump *dump)
{
	const struct options *options = dump->options;
	meter_list meters = { 0 };
	bool any = false;

	meters_read(&meters, dump);
	vec_foreach(meter, &meters)
		any |= counter_measures_power(meter->counter);
	if (!any) {
		cli_note("the capture has no energy data");
		cli_hint("record with --energy, or with a counter in watts or joules");
	}
	if (!options->per_thread)
		print_channels(dump, &meters);
	if (any && options->format == TABLE_TEXT && !options->per_thread)
		putchar('\n');
	if (options->per_thread || (any && options->format == TABLE_TEXT))
		print_estimates(dump, &meters);
	vec_free(&meters);
	return EXIT_SUCCESS;
}
