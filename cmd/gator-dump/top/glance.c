#include "gator-dump/top/glance.h"

#include "gator-dump/doubts-json.h"
#include "gator-dump/reports/tables.h"
#include "util/text.h"

#include <stdio.h>

static void judge_coverage(const struct usage *usage, struct view *view)
{
	struct coverage coverage = { .is_known = usage->busy_ns >= 0,
				     .running_ns = usage->busy_ns };

	vec_foreach(row, &usage->threads)
		if (!thread_is_idle(row->thread))
			coverage.samples += row->samples;
	coverage_judge(&coverage, view->facts, &view->doubts);
}

/* The recorder saves the names of code that is in no file only as it finishes. */
static void doubt_unnamed(const function_counts *counts, struct view *view)
{
	const struct intern *images = view->source->images;

	vec_foreach(count, counts) {
		const char *path = count->function->path;
		struct doubt doubt = { .code = DOUBT_SYMBOLS, .image = path };

		if (!count->self || !function_is_unnamed(count->function))
			continue;
		if (text_equal(path, intern_get(images, IMAGE_KERNEL)))
			doubts_add_about(
				&view->doubts, doubt,
				"some kernel code has no names until the capture ends; this machine cannot give them");
		else if (image_is_jit_map(path) || text_starts_with(path, "[vdso"))
			doubts_add_about(
				&view->doubts, doubt,
				"some code in %s has no names, at least until the capture ends",
				path_base(path));
	}
}

/* A thread that a filter names has a row even if it has exited, or is yet to be born. */
static void drop_absent_threads(struct usage *usage)
{
	size_t kept = 0;

	vec_foreach(row, &usage->threads)
		if (row->life || row->samples || row->switches)
			usage->threads.items[kept++] = *row;
	usage->threads.count = kept;
}

void glance_take(struct glance *glance, struct dump *dump, bool is_growing)
{
	struct view *view = &dump->view;
	struct binning_options options = { .width = summary_bin_width(view),
					   .per_core = dump->options->per_core,
					   .per_thread = dump->options->per_thread };
	struct profile profile;

	*glance =
		(struct glance){ .dump = dump,
				 .is_last = view->facts->complete && view->filter->to > view->to };
	replay_for(view, usage_observer(&glance->usage, view), loads_observer(&glance->loads, view),
		   profile_observer(&profile, view),
		   binning_observer(&glance->counters, view, options));
	profile_count_functions(&profile, dump->symbols, false, &glance->functions);
	profile_free(&profile);
	drop_absent_threads(&glance->usage);
	judge_coverage(&glance->usage, view);
	if (is_growing)
		doubt_unnamed(&glance->functions, view);
}

void glance_free(struct glance *glance)
{
	usage_free(&glance->usage);
	loads_free(&glance->loads);
	binning_free(&glance->counters);
	vec_free(&glance->functions);
}

static void print_totals(const struct glance *glance)
{
	static const struct table_column fields[] = {
		{ .field = "from_ns" }, { .field = "to_ns" },      { .field = "duration_ns" },
		{ .field = "cores" },   { .field = "samples" },    { .field = "switches" },
		{ .field = "lost" },    { .field = "throttled" },  { .field = "running_ns" },
		{ .field = "idle_ns" }, { .field = "unknown_ns" }, { .field = "complete" },
	};
	const struct view *view = &glance->dump->view;
	struct view_losses losses = view_losses(view);
	struct table *table = table_open_members(fields, ARRAY_SIZE(fields));

	table_integer(table, view->from);
	table_integer(table, view->to);
	table_integer(table, view_length(view));
	table_integer(table, view->facts->cores);
	table_integer(table, glance->usage.samples);
	table_integer(table, glance->usage.switches);
	table_integer_or_null(table, losses.lost, losses.lost >= 0);
	table_integer_or_null(table, losses.throttled, losses.throttled >= 0);
	table_duration(table, glance->usage.busy_ns);
	table_duration(table, glance->usage.idle_ns);
	table_duration(table, losses.unknown_ns);
	table_boolean(table, glance->is_last);
	table_close(table);
}

static void print_loads(const struct loads *loads)
{
	static const struct table_column fields[] = {
		{ .field = "core" },      { .field = "running_ns" }, { .field = "user_ns" },
		{ .field = "system_ns" }, { .field = "idle_ns" },    { .field = "unknown_ns" },
	};
	struct table *table = table_open(TABLE_JSON, fields, ARRAY_SIZE(fields));

	vec_foreach(load, &loads->cores) {
		table_integer(table, load->core);
		table_duration(table, load->running_ns);
		table_duration(table, load->user_ns);
		table_duration(table, load->system_ns);
		table_duration(table, load->idle_ns);
		table_duration(table, load->unknown_ns);
	}
	table_close(table);
}

void glance_print_json(const struct glance *glance)
{
	const struct dump *dump = glance->dump;
	struct buffer doubts = { 0 };

	table_keep_json_on_one_line();
	putchar('{');
	print_totals(glance);
	fputs(", \"per_core\": ", stdout);
	print_loads(&glance->loads);
	fputs(", \"threads\": ", stdout);
	print_threads(dump, &glance->usage, GLANCE_ROWS, true);
	fputs(", \"functions\": ", stdout);
	print_functions(dump, &glance->functions, GLANCE_ROWS);
	fputs(", \"counters\": ", stdout);
	print_counters(dump, &glance->counters, true);
	doubts_to_json(&doubts, NULL, &dump->view.doubts);
	printf(", \"doubts\": %s}\n", buffer_text(&doubts));
	buffer_free(&doubts);
}
