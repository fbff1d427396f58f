#include "gator-dump/reports/wait-cells.h"

#include "cli/cli.h"
#include "util/number.h"

void wait_namer_init(struct wait_namer *namer, struct dump *dump)
{
	const struct stacks *stacks = &dump->view.stacks;

	*namer =
		(struct wait_namer){ .dump = dump,
				     .places = { .stacks = stacks, .symbols = dump->symbols },
				     .interrupts = { .stacks = stacks, .symbols = dump->symbols } };
}

void wait_namer_free(struct wait_namer *namer)
{
	places_free(&namer->places);
	interrupts_free(&namer->interrupts);
	vec_free(&namer->functions);
	labels_free(&namer->labels);
	pool_free(&namer->pool);
}

void wait_namer_meet(struct wait_namer *namer, const struct wait *wait)
{
	const uint32_t both[] = { wait->stack, wait->was_woken ? wait->wakeup.stack : EMPTY_STACK };
	const struct stacks *stacks = &namer->dump->view.stacks;

	array_foreach(stack, both)
		stack_foreach(frame, stacks, *stack)
			symbols_resolve(namer->dump->symbols, stack_location(stacks, frame), false,
					&namer->functions);
}

const char *name_function(struct wait_namer *namer, const struct function *function)
{
	if (!function)
		return NULL;
	if (!namer->labels.texts)
		labels_make(&namer->labels, symbols_functions(namer->dump->symbols),
			    dump_label_style(namer->dump));
	return namer->labels.texts[function->index];
}

/* Rounded up, so that it stays inside the stall. */
const char *name_start(struct wait_namer *namer, const struct stall *stall)
{
	int64_t us = (stall->start + NS_PER_US - 1) / NS_PER_US,
		us_per_second = NS_PER_SEC / NS_PER_US;

	if (us * NS_PER_US >= stall->end)
		return pool_strdup(&namer->pool, format_seconds(stall->start).text);
	return pool_printf(&namer->pool, "%" PRId64 ".%06" PRId64, us / us_per_second,
			   us % us_per_second);
}

const char *name_state(const struct capture_facts *facts, enum span_state state)
{
	return state == SPAN_SLEEPING && !facts_show_preemptions(facts) ? "waiting"
									: span_state_names[state];
}

/* From the outermost inwards, as in a folded stack, which has no way to quote its separator. */
static void add_stack_cell(struct table *table, struct wait_namer *namer, uint32_t stack)
{
	const struct stacks *stacks = &namer->dump->view.stacks;
	string_list names = { 0 };
	struct buffer text = { 0 };

	stack_foreach(frame, stacks, stack) {
		symbols_resolve(namer->dump->symbols, stack_location(stacks, frame), false,
				&namer->functions);
		vec_foreach(function, &namer->functions)
			vec_push(&names, name_function(namer, *function));
	}
	while (names.count) {
		size_t start = text.size + 1;

		buffer_join(&text, ";", names.items[--names.count]);
		for (size_t i = start; i < text.size; i++)
			if (text.data[i] == ';')
				text.data[i] = ':';
	}
	table_text(table, stack == EMPTY_STACK ? NULL : buffer_text(&text));
	buffer_free(&text);
	vec_free(&names);
}

static void add_place_cell(struct table *table, struct wait_namer *namer, uint32_t stack)
{
	table_text(table, name_function(namer, place_of_wait(&namer->places, stack).function));
}

static void add_tid_cell(struct table *table, const struct thread *thread)
{
	table_integer_or_null(table, thread ? thread->tid : 0, thread);
}

void add_stall_cells(struct table *table, struct wait_namer *namer, const struct stall *stall)
{
	const struct wait *wait = &stall->wait;
	struct wake waker = { .kind = WAKER_UNKNOWN };

	if (wait->was_woken)
		waker = interrupts_settle(&namer->interrupts, wait->wakeup);
	table_integer(table, stall->start);
	table_integer(table, stall_length(stall));
	table_integer(table, wait->thread->tid);
	table_text(table, wait->thread->name);
	table_text(table, name_state(namer->dump->view.facts, stall->state));
	add_stack_cell(table, namer, wait->stack);
	table_text(table, wakeup_waker_name(&waker));
	add_tid_cell(table, waker.thread);
	add_stack_cell(table, namer, waker.stack);
	table_integer(table, wait->thread->pid);
	table_integer_or_null(table, stall->core, stall->core != NO_CORE);
	add_place_cell(table, namer, wait->stack);
	add_place_cell(table, namer, waker.stack);
	table_integer_or_null(table, wait->end - waker.time, wait->was_woken && wait->has_ended);
	table_text(table, stall->holding.thread ? stall->holding.thread->name : NULL);
	add_tid_cell(table, stall->holding.thread);
	table_integer_or_null(table, stall->holding.ns, stall->holding.thread);
	table_boolean(table, stall->state != SPAN_RUNNING && stall_is_cut(stall));
}

void note_lack_of_wakeups(const struct dump *dump, const char *consequence)
{
	const struct view *view = &dump->view;

	if (view->facts->has_wakeups || !cli_flush_stdout())
		return;
	cli_note("the capture has no wake-ups, so %s", consequence);

	/* Such a doubt has a remedy that fits better. */
	if (!doubts_count(&view->doubts, DOUBT_WAITS))
		cli_hint("%s", facts_advise_on_waits(view->facts));
}
