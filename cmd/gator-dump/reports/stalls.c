/* The stalls report. */
#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/wait-cells.h"
#include "util/number.h"

/* A capture may have millions, so even CSV and JSON have a limit. */
#define TEXT_ROWS 20
#define DATA_ROWS 1000

static const struct table_column columns[] = {
	STALL_FIELDS,
	{ .heading = "AT" },
	{ .heading = "LENGTH" },
	{ .heading = "TID" },
	{ .heading = "THREAD", .alignment = ALIGN_LEFT },
	{ .heading = "STATE", .alignment = ALIGN_LEFT },
	{ .heading = "IN", .alignment = ALIGN_LEFT },
	{ .heading = "WAITED FOR", .alignment = ALIGN_LEFT },
};

static void add_cause_cell(struct table *table, struct wait_namer *namer, const struct stall *stall)
{
	const struct thread *holder = stall->state == SPAN_RUNNABLE ? stall->holding.thread : NULL;
	const struct wait *wait = &stall->wait;

	if (holder && thread_is_idle(holder)) {
		table_printf(table, "core %" PRId32 ", idle for %s", stall->core,
			     format_duration(stall->holding.ns).text);
	} else if (holder) {
		table_printf(table, "core %" PRId32 ", held by %s %" PRId32 " for %s", stall->core,
			     holder->name, holder->tid, format_duration(stall->holding.ns).text);
	} else if (stall->state == SPAN_RUNNABLE) {
		table_text(table, "a core");
	} else if (wait->was_woken) {
		struct wake waker = interrupts_settle(&namer->interrupts, wait->wakeup);
		struct place place = place_of_wait(&namer->places, waker.stack);

		if (!waker.thread)
			table_text(table, wakeup_waker_name(&waker));
		else if (place.is_exit || !place.function)
			table_printf(table, "%s %" PRId32 "%s", waker.thread->name,
				     waker.thread->tid, place.is_exit ? " to exit" : "");
		else
			table_printf(table, "%s %" PRId32 ", in %s", waker.thread->name,
				     waker.thread->tid, name_function(namer, place.function));
	} else {
		table_null(table);
	}
}

/* An address says more beside the library's function that was called from it. */
static void add_place_cell(struct table *table, struct wait_namer *namer, uint32_t stack)
{
	struct place place = place_of_wait(&namer->places, stack);

	if (place.callee && function_is_unnamed(place.function))
		table_printf(table, "%s > %s", name_function(namer, place.function),
			     name_function(namer, place.callee));
	else
		table_text(table, name_function(namer, place.function));
}

static void add_row(struct table *table, struct wait_namer *namer, const struct stall *stall)
{
	const struct wait *wait = &stall->wait;

	add_stall_cells(table, namer, stall);
	table_text(table, name_start(namer, stall));
	table_printf(table, "%s%s", stall_is_cut(stall) ? ">" : "",
		     format_duration(stall_length(stall)).text);
	table_integer(table, wait->thread->tid);
	table_text(table, wait->thread->name);
	table_text(table, name_state(namer->dump->view.facts, stall->state));
	add_place_cell(table, namer, wait->stack);
	add_cause_cell(table, namer, stall);
}

int report_stalls(struct dump *dump)
{
	const struct options *options = dump->options;
	size_t limit =
		dump_rows(dump, SIZE_MAX, options->format == TABLE_TEXT ? TEXT_ROWS : DATA_ROWS);
	struct wait_namer namer;
	stall_list stalls;
	struct stall_search search = { .state = options->state, .limit = limit, .near = -1 };

	stalls_find(&stalls, &dump->view, search);
	wait_namer_init(&namer, dump);
	vec_foreach(stall, &stalls)
		wait_namer_meet(&namer, &stall->wait);

	struct table *table = table_open(options->format, columns, ARRAY_SIZE(columns));

	vec_foreach(stall, &stalls)
		add_row(table, &namer, stall);
	table_close(table);
	note_lack_of_wakeups(
		dump,
		"it is not known what ended a sleep, nor how much of it was a wait for a core");
	wait_namer_free(&namer);
	vec_free(&stalls);
	return EXIT_SUCCESS;
}
