/* The callpaths report. */
#include "cli/cli.h"
#include "gator-dump/analysis/call-tree.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/function-cells.h"

#define TEXT_LEAST_PERCENT 0.5

/* Deeper rows stay at this indentation, and say their depth. */
#define INDENT_MAX 40

static const struct table_column columns[] = {
	{ .field = "id" },
	{ .field = "parent" },
	{ .field = "depth" },
	{ .field = "kind" },
	{ .field = "pid" },
	{ .field = "tid" },
	{ .field = "function" },
	{ .field = "image" },
	{ .field = "total", .heading = "TOTAL" },
	{ .heading = "%" },
	{ .field = "self", .heading = "SELF" },
	FUNCTION_COLUMNS,
	{ .heading = "CALL PATH", .alignment = ALIGN_LEFT },
};

static void add_label(struct table *table, const struct call_node *node,
		      const struct labels *labels)
{
	int indent = 2 * (int)MIN(node->depth, INDENT_MAX);

	if (node->depth == PROCESS_DEPTH)
		table_printf(table, "%s (process %" PRId32 ")", node->thread->name,
			     node->thread->pid);
	else if (!node->function)
		table_printf(table, "  %s (thread %" PRId32 ")", node->thread->name,
			     node->thread->tid);
	else if (node->depth > INDENT_MAX)
		table_printf(table, "%*s[%" PRIu32 "] %s%s", indent, "", node->depth,
			     labels->texts[node->function->index], inlining_mark(node->inlining));
	else
		table_printf(table, "%*s%s%s", indent, "", labels->texts[node->function->index],
			     inlining_mark(node->inlining));
}

static void add_row(struct table *table, const call_tree *tree, const struct call_node *node,
		    int64_t samples, const struct labels *labels)
{
	static const char *const kinds[] = { "process", "thread", "function" };

	table_integer(table, node - tree->items);
	table_integer_or_null(table, node->parent, node->parent != NO_PARENT);
	table_integer(table, node->depth);
	table_text(table, kinds[MIN(node->depth, FIRST_FUNCTION_DEPTH)]);
	table_integer(table, node->thread->pid);
	table_integer_or_null(table, node->thread->tid, node->depth != PROCESS_DEPTH);
	table_text(table, node->function ? node->function->name : node->thread->name);
	table_text(table, node->function ? node->function->image : NULL);
	table_integer(table, node->total);
	table_percent(table, (double)node->total, (double)samples);
	table_integer(table, node->self);
	add_function_cells(table, node->function, node->inlining);
	add_label(table, node, labels);
}

int report_callpaths(struct dump *dump)
{
	const struct options *options = dump->options;
	double least = options->least_percent;
	struct profile profile;
	struct call_paths paths;
	struct labels labels;
	call_tree tree = { 0 };
	size_t hidden = 0;

	if (least < 0)
		least = options->format == TABLE_TEXT ? TEXT_LEAST_PERCENT : 0;
	replay_for(&dump->view, profile_observer(&profile, &dump->view));
	call_paths_build(&paths, &profile, dump->symbols);
	call_tree_build(&tree, &paths, options->invert);
	labels_make(&labels, symbols_functions(dump->symbols), dump_label_style(dump));

	struct table *table = table_open(options->format, columns, ARRAY_SIZE(columns));

	vec_foreach(node, &tree) {
		if (100 * (double)node->total < least * (double)profile.total)
			hidden++;
		else
			add_row(table, &tree, node, profile.total, &labels);
	}
	table_close(table);
	if (hidden && options->least_percent < 0)
		cli_note("%zu paths below %g%% are hidden; --min-percent 0 shows them", hidden,
			 least);
	labels_free(&labels);
	vec_free(&tree);
	call_paths_free(&paths);
	profile_free(&profile);
	return EXIT_SUCCESS;
}
