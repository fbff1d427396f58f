/* The why report: a stall's chain of causes, as sentences or as rows. */
#include "cli/cli.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/story.h"
#include "util/number.h"

static const struct table_column columns[] = {
	STALL_FIELDS,
	{ .field = "link" },
	{ .field = "count" },
	{ .field = "total_ns" },
};

static void print_rows(struct wait_namer *namer, const link_list *links)
{
	static const char *const kinds[] = { "subject", "meanwhile", "aftermath" };
	struct table *table =
		table_open(namer->dump->options->format, columns, ARRAY_SIZE(columns));

	vec_foreach(link, links) {
		add_stall_cells(table, namer, &link->stall);
		table_text(table, kinds[link->kind]);
		table_integer(table, link->count);
		table_integer(table, link->total_ns);
	}
	table_close(table);
}

static void print_sentences(struct wait_namer *namer, const link_list *links)
{
	story_lines lines;

	story_tell(&lines, namer, links);
	vec_foreach(line, &lines)
		cli_print_line("", line->is_calls ? 4 : 0, line->text);
	vec_free(&lines);
}

static void print_story(struct dump *dump, const link_list *links)
{
	struct wait_namer namer;

	wait_namer_init(&namer, dump);
	vec_foreach(link, links)
		wait_namer_meet(&namer, &link->stall.wait);
	if (dump->options->format == TABLE_TEXT)
		print_sentences(&namer, links);
	else
		print_rows(&namer, links);
	wait_namer_free(&namer);
}

static int fail_late(const struct dump *dump)
{
	int64_t duration = dump->view.facts->duration_ns, seconds = dump->options->at / NS_PER_SEC;

	cli_note("--at is past the end: the capture lasts %s", format_duration(duration).text);
	if (seconds > NS_PER_US && seconds <= duration)
		cli_hint("a time is in seconds, unless it has a unit, as in %" PRId64 "ns",
			 seconds);
	return EXIT_FAILURE;
}

static void find_subject(stall_list *found, struct dump *dump)
{
	struct view *view = &dump->view;
	int64_t at = dump->options->at;
	struct stall_search search = {
		.state = dump->options->state, .limit = 1, .wants_whole = true, .near = at
	};

	if (at < 0 && view->facts->snapshot.stalled_tid) {
		struct stall_search trigger = search;

		trigger.wants_trigger = true;
		stalls_find(found, view, trigger);
		if (found->count)
			return;
		vec_free(found);
	}
	stalls_find(found, view, search);
	if (at < 0 || !found->count)
		return;
	search.near = MIN(MAX(at, MAX(found->items->start, view->from)),
			  MIN(found->items->end, view->to) - 1);
	if (search.near == at)
		return;
	cli_note("no such wait was going on at %s s, so this is the nearest",
		 format_seconds(at).text);
	vec_free(found);
	stalls_find(found, view, search);
}

int report_why(struct dump *dump)
{
	link_list links = { 0 };
	stall_list found;

	if (dump->options->at > dump->view.facts->duration_ns)
		return fail_late(dump);

	find_subject(&found, dump);
	vec_foreach(stall, &found)
		causes_follow(&links, stall, &dump->view, dump->symbols);
	print_story(dump, &links);
	if (!found.count)
		cli_note("there is no such wait to explain");
	note_lack_of_wakeups(dump, "a sleep cannot be followed to its cause");
	vec_free(&links);
	vec_free(&found);
	return EXIT_SUCCESS;
}
