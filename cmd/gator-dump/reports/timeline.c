/* The timeline report. */
#include "cli/cli.h"
#include "gator-dump/analysis/processes.h"
#include "gator-dump/analysis/ratio-series.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/strips.h"
#include "util/number.h"
#include "util/text.h"

#define TEXT_THREADS   10
#define TEXT_PROCESSES 3
#define DATA_PROCESSES 30
#define DATA_BINS      1000

/* Beyond so many threads, few can be running in any one bin. */
#define MANY_THREADS 200

/* User, system and idle time. */
#define SERIES_PER_CORE 3

/* Each value takes a struct bin until the table is printed. */
#define BINS_MAX   1000000
#define VALUES_MAX 20000000

static void choose_threads(struct dump *dump, const struct usage *usage, struct idmap *chosen)
{
	size_t most = dump_rows(dump, usage->threads.count,
				dump->options->format == TABLE_TEXT ? TEXT_THREADS : 0);

	vec_foreach(row, &usage->threads)
		if (chosen->count < most && !thread_is_idle(row->thread))
			idmap_put(chosen, row->thread->index);
	if (chosen->count > MANY_THREADS && !dump->options->top) {
		cli_warn(
			"there is a column for each of %zu threads, so the table is large and mostly zeros",
			chosen->count);
		cli_hint("-n 20 keeps the 20 busiest");
	}
}

static void choose_processes(struct dump *dump, const struct usage *usage, struct idmap *chosen)
{
	size_t most = dump->options->format == TABLE_TEXT ? TEXT_PROCESSES : DATA_PROCESSES;

	processes_choose(&dump->view, usage, dump_rows(dump, PROCESSES_MAX, most), chosen);
}

static int64_t choose_width(const struct dump *dump)
{
	const struct options *options = dump->options;

	if (!options->bin_ns)
		return fitting_bin_width(&dump->view,
					 options->format == TABLE_TEXT ? (int64_t)strips_room()
								       : DATA_BINS,
					 dump->finest_bin);
	if (options->bin_ns < dump->finest_bin)
		cli_usage_error("--bin goes down to 1ms, and with --high-resolution to 1us");
	return options->bin_ns;
}

static bool is_within_limits(const struct dump *dump, const struct binning_options *options,
			     const struct ratios *ratios)
{
	const struct capture_facts *facts = dump->view.facts;
	int64_t bins = view_length(&dump->view) / options->width;
	size_t series = (facts->counters.count + ratios->all.count) *
				(options->per_core ? facts->cores : 1) +
			(size_t)facts->cores * SERIES_PER_CORE + options->active_threads->count +
			options->processes->count * (PROCESS_FIGURES - 1);
	int64_t most = MIN(BINS_MAX, VALUES_MAX / series);

	if (bins <= most)
		return true;
	cli_note("that is %" PRId64 " bins of %zu series, and the limit is %" PRId64, bins, series,
		 most);
	cli_hint(
		"widen --bin, narrow the range with --from and --to, or keep fewer threads with --top");
	return false;
}

/* Two counters may have one title and name, and a JSON object must not repeat a key. */
static const char *column_name(struct intern *names, const struct series *series)
{
	char *name = series_label(series);

	while (intern_find(names, name, strlen(name)) != INTERN_NONE) {
		char *longer = xasprintf("%s (%zu)", name, intern_count(names));

		free(name);
		name = longer;
	}
	uint32_t id = intern_text(names, name);

	free(name);
	return intern_get(names, id);
}

/* A column's name has to stay as scripts know it. */
static void name_machine_wide(const struct binning *binning)
{
	const struct capture_counter *previous = NULL;
	struct buffer names = { 0 };

	vec_foreach(series, &binning->series) {
		const struct capture_counter *counter = (*series)->counter;

		if (counter == previous || !view_is_machine_wide(binning->view, counter))
			continue;
		char *label = counter_label(counter, NO_CORE, NULL);

		buffer_join(&names, ", ", label);
		free(label);
		previous = counter;
	}
	if (names.size)
		cli_note("these are machine-wide: %s", buffer_text(&names));
	buffer_free(&names);
}

static void print_rows(const struct binning *binning, enum table_format format)
{
	VEC(struct table_column) columns = { 0 };
	struct intern names = { 0 };

	vec_push(&columns, (struct table_column){
				   .field = intern_get(&names, intern_text(&names, "start_ns")) });
	vec_foreach(series, &binning->series)
		vec_push(&columns, (struct table_column){ .field = column_name(&names, *series) });

	struct table *table = table_open(format, columns.items, columns.count);

	for (size_t i = 0; i < binning->count; i++) {
		table_integer(table, bin_start(binning, i));
		vec_foreach(series, &binning->series)
			table_real(table, series_value(binning, *series, i));
	}
	table_close(table);
	name_machine_wide(binning);
	vec_free(&columns);
	intern_free(&names);
}

static void print_timeline(struct dump *dump, struct binning_options options, struct ratios *ratios)
{
	struct binning binning;

	replay_for(&dump->view, binning_observer(&binning, &dump->view, options));
	binning_add_ratios(&binning, ratios);
	if (dump->options->format == TABLE_TEXT)
		strips_print(&binning);
	else
		print_rows(&binning, dump->options->format);
	binning_free(&binning);
}

int report_timeline(struct dump *dump)
{
	struct idmap threads = { 0 }, processes = { 0 };
	struct binning_options options = { .width = choose_width(dump),
					   .per_core = dump->options->per_core,
					   .cpu_activity = true,
					   .active_threads = &threads,
					   .processes = &processes,
					   .every_figure = dump->options->format != TABLE_TEXT };
	struct ratios ratios;
	struct usage usage;

	ratios_find(&ratios, dump->view.facts, false);
	dump_choose_ratios(dump, &ratios);
	replay_for(&dump->view, usage_observer(&usage, &dump->view));
	choose_threads(dump, &usage, &threads);
	choose_processes(dump, &usage, &processes);
	usage_free(&usage);

	bool fits = is_within_limits(dump, &options, &ratios);

	if (fits)
		print_timeline(dump, options, &ratios);
	ratios_free(&ratios);
	idmap_free(&threads);
	idmap_free(&processes);
	return fits ? EXIT_SUCCESS : EXIT_FAILURE;
}
