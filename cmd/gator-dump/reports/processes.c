/* The processes report. */
#include "gator-dump/analysis/processes.h"
#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "util/number.h"

static const struct table_column columns[] = {
	{ .field = "pid", .heading = "PID" },
	{ .field = "name", .heading = "PROCESS", .alignment = ALIGN_LEFT },
	{ .field = "running_ns", .heading = "RUNNING" },
	{ .field = "peak_rss_bytes", .heading = "PEAK RSS" },
	{ .field = "rss_growth_bytes", .heading = "GROWTH" },
	{ .field = "page_faults", .heading = "FAULTS" },
	{ .field = "read_bytes", .heading = "READ" },
	{ .field = "written_bytes", .heading = "WRITTEN" },
	{ .field = "major_faults" },
	{ .field = "storage_read_bytes" },
	{ .field = "storage_written_bytes" },
	{ .field = "lower_bounds" },
};

enum { FIRST_FIGURE_COLUMN = 3 };

/* For the columns from that one until the last. Growth has none. */
static const enum process_figure column_figures[] = {
	PROCESS_RESIDENT, NO_PROCESS_FIGURE,    PROCESS_FAULTS,       PROCESS_READ,
	PROCESS_WRITTEN,  PROCESS_MAJOR_FAULTS, PROCESS_STORAGE_READ, PROCESS_STORAGE_WRITTEN,
};

static void add_growth(struct table *table, const struct process_usage *process, bool for_people)
{
	int64_t growth = process_growth(process);

	if (process->has_resident && for_people && growth)
		table_printf(table, "%c%s", growth < 0 ? '-' : '+',
			     format_size(llabs(growth)).text);
	else
		table_integer_or_null(table, growth, process->has_resident);
}

static void add_figure(struct table *table, const struct process_usage *process,
		       enum process_figure figure, bool for_people)
{
	int64_t value = process->figures[figure];
	enum certainty certainty = process->certainty[figure];
	const char *mark = certainty == LOWER_BOUND ? ">=" : "";

	if (certainty == UNKNOWN_FIGURE || !for_people)
		table_integer_or_null(table, value, certainty != UNKNOWN_FIGURE);
	else if (*process_figure_style(figure).units && value > 0)
		table_printf(table, "%s%s", mark, format_size(value).text);
	else
		table_printf(table, "%s%" PRId64, mark, value);
}

static void add_row(struct table *table, const struct process_usage *process, bool for_people)
{
	struct buffer bounds = { 0 };

	table_integer(table, process->leader->pid);
	table_text(table, process->leader->name);
	table_duration(table, process->running_ns);
	for (size_t i = 0; i < ARRAY_SIZE(column_figures); i++) {
		enum process_figure figure = column_figures[i];

		if (figure)
			add_figure(table, process, figure, for_people);
		else
			add_growth(table, process, for_people);
		if (process->certainty[figure] == LOWER_BOUND)
			buffer_join(&bounds, " ", columns[FIRST_FIGURE_COLUMN + i].field);
	}
	table_text(table, buffer_text(&bounds));
	buffer_free(&bounds);
}

static void explain_lacking_counters(const struct capture_facts *facts)
{
	if (!facts_have_figure(facts, PROCESS_RESIDENT))
		cli_note("this capture does not have processes' memory, faults or I/O");
	else if (!facts_have_figure(facts, PROCESS_FAULTS))
		cli_note("this capture does not have processes' faults or I/O");
	else if (!facts_have_figure(facts, PROCESS_READ))
		cli_note(
			"the kernel did not count processes' I/O: it lacks CONFIG_TASK_IO_ACCOUNTING");
}

static void explain_rows(const struct capture_facts *facts, const process_list *shown)
{
	size_t unread = 0, private = 0;

	vec_foreach(process, shown) {
		const enum certainty *certainty = process->certainty;

		if (process->leader->in_kernel)
			continue;
		if (certainty[PROCESS_RESIDENT] == UNKNOWN_FIGURE)
			unread++;
		else if (certainty[PROCESS_READ] == UNKNOWN_FIGURE)
		private++;
	}
	if (unread && facts_have_figure(facts, PROCESS_FAULTS))
		cli_note("%zu process%s ran between polls, so some figures are not known", unread,
			 unread == 1 ? "" : "es");
	if (private && facts_have_figure(facts, PROCESS_READ))
		cli_note("the recorder was not allowed to read the I/O of %zu process%s", private,
			 private == 1 ? "" : "es");
}

int report_processes(struct dump *dump)
{
	struct view *view = &dump->view;
	process_list processes;
	struct usage usage;

	replay_for(view, usage_observer(&usage, view));
	processes_measure(&processes, view, &usage);
	processes.count = dump_rows(dump, processes.count, 0);

	struct table *table = table_open(dump->options->format, columns, ARRAY_SIZE(columns));

	vec_foreach(process, &processes)
		add_row(table, process, table_is_for_people(dump->options->format));
	table_close(table);
	explain_lacking_counters(view->facts);
	explain_rows(view->facts, &processes);
	vec_free(&processes);
	usage_free(&usage);
	return EXIT_SUCCESS;
}
