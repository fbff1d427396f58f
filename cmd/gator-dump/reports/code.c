/* The code report: a function's source lines and disassembly. */
#include "cli/cli.h"
#include "gator-dump/analysis/listing.h"
#include "gator-dump/analysis/positions.h"
#include "gator-dump/reports.h"
#include "gator-dump/symbols/image.h"
#include "util/text.h"

#include <stdio.h>

/* In CSV and JSON, lines and instructions are rows of one table. */
#define CODE_COLUMNS(address_heading, text_heading)                                              \
	{                                                                                        \
		{ .field = "function" }, { .field = "image" }, { .field = "kind" },              \
			{ .field = "self", .heading = "SELF" },                                  \
			{ .field = "total", .heading = "TOTAL" }, { .field = "file" },           \
			{ .field = "line", .heading = "LINE" },                                  \
			{ .field = "address", .heading = (address_heading) },                    \
			{ .field = "text", .heading = (text_heading), .alignment = ALIGN_LEFT }, \
			{ .field = "function_file" }, { .field = "function_line" },              \
	}

static const struct table_column line_columns[] = CODE_COLUMNS(NULL, "SOURCE");
static const struct table_column instruction_columns[] = CODE_COLUMNS("ADDRESS", "INSTRUCTION");

typedef bool name_test(const char *name, const char *wanted);

/* What follows a function's name in the name of a lambda within it, as in "f(int)::{lambda". */
static bool leads_into_body(const char *rest)
{
	for (int depth = 0; *rest; rest++) {
		depth += (*rest == '<' || *rest == '(') - (*rest == '>' || *rest == ')');
		if (!depth && text_starts_with(rest, ")::"))
			return true;
	}
	return false;
}

/* A C++ function may be asked for without its parameters. */
static bool is_named(const char *name, const char *wanted)
{
	return text_starts_with(name, wanted) && strchr("(", name[strlen(wanted)]) &&
	       !leads_into_body(name + strlen(wanted));
}

/*
 * Or without its scope, return type and template arguments, or a clone's suffix such as ".isra.0".
 */
static bool is_loosely_named(const char *name, const char *wanted)
{
	int depth = 0;

	for (const char *c = name; *c && *wanted; c++) {
		if (!depth && (c == name || strchr(" :", c[-1])) && text_starts_with(c, wanted)) {
			const char *rest = c + strlen(wanted);

			if ((strchr("(<.[", *rest) || text_starts_with(rest, "::<")) &&
			    !leads_into_body(rest))
				return true;
		}
		depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
	}
	return false;
}

static void choose_by_name(function_list *chosen, const struct positions *positions,
			   name_test *test, const char *wanted)
{
	vec_foreach(seen, &positions->by_function)
		if (seen->function && test(seen->function->name, wanted))
			vec_push(chosen, seen->function);
}

/* A name may be given just as another report showed it. */
static void choose_by_label(function_list *chosen, const struct positions *positions,
			    enum label_style style, const char *wanted)
{
	struct labels labels;

	labels_make(&labels, symbols_functions(positions->symbols), style);
	vec_foreach(seen, &positions->by_function)
		if (seen->function && text_equal(labels.texts[seen->function->index], wanted))
			vec_push(chosen, seen->function);
	labels_free(&labels);
}

static void add_unsampled(struct positions *positions, uint32_t image, name_test *test,
			  const char *wanted)
{
	const struct elf_image *elf = symbols_elf(positions->symbols, image);
	struct buffer name = { 0 };
	uint64_t offset;

	if (!elf)
		return;
	vec_foreach(symbol, &elf->functions) {
		name.size = 0;
		symbol_add_name(&name, symbol, false);
		if (test(buffer_text(&name), wanted) &&
		    elf_file_offset(elf->code, symbol->address, &offset))
			positions_add(positions,
				      (struct location){ .image = image, .offset = offset }, false);
	}
	buffer_free(&name);
}

/* By the strictest test that finds any. Functions with samples come first. */
static void choose_functions(function_list *chosen, const struct dump *dump,
			     struct positions *positions)
{
	static name_test *const tests[] = { is_named, is_loosely_named };
	static const enum label_style styles[] = { LABEL_SHORT, LABEL_WHOLE };
	const char *wanted = dump->options->operand;

	for (size_t i = 0; !chosen->count && i < ARRAY_SIZE(tests); i++)
		choose_by_name(chosen, positions, tests[i], wanted);
	for (size_t i = 0; !chosen->count && i < ARRAY_SIZE(styles); i++)
		choose_by_label(chosen, positions, styles[i], wanted);
	for (size_t i = 0; !chosen->count && i < ARRAY_SIZE(tests); i++) {
		for (size_t image = 0; image < intern_count(dump->view.source->images); image++)
			add_unsampled(positions, image, tests[i], wanted);
		choose_by_name(chosen, positions, tests[i], wanted);
	}
}

static void start_row(struct table *table, const struct listing *listing, const char *kind,
		      const struct hits *hits, bool blank_zeros)
{
	table_text(table, listing->function->name);
	table_text(table, listing->function->image);
	table_text(table, kind);
	for (int i = 0; i < 2; i++) {
		int64_t samples = i ? hits->total : hits->self;

		if (blank_zeros && !samples)
			table_text(table, "");
		else
			table_integer(table, samples);
	}
}

static void end_row(struct table *table, const struct listing *listing, const char *text)
{
	table_text(table, text);
	table_text(table, listing->function->file);
	table_integer_or_null(table, listing->function->line, listing->function->line);
}

static void add_line(struct table *table, const struct listing *listing,
		     const struct listed_line *line, bool blank_zeros)
{
	start_row(table, listing, "line", &line->hits, blank_zeros);
	table_text(table, line->file->path);
	table_integer(table, line->number);
	table_null(table);
	end_row(table, listing, source_file_line(line->file, line->number));
}

static void add_instructions(struct table *table, const struct listing *listing, bool blank_zeros)
{
	vec_foreach(instruction, &listing->instructions) {
		start_row(table, listing, "instruction", &instruction->hits, blank_zeros);
		table_text(table, instruction->file ? instruction->file->path : NULL);
		table_integer_or_null(table, instruction->line, instruction->file);
		table_printf(table, "0x%" PRIx64, instruction->address);
		end_row(table, listing, instruction->text);
	}
}

static void print_source(const struct listing *listing)
{
	const struct listed_line *line = listing->lines.items, *end = line + listing->lines.count;

	while (line < end) {
		const struct source_file *file = line->file;

		putchar('\n');
		cli_print_line(file->lines.count ? "Source" : "No source available for ", 9,
			       file->path);
		if (!file->lines.count)
			puts("(the file was not found; --source-dir DIR says where to look)");

		struct table *table =
			table_open(TABLE_TEXT, line_columns, ARRAY_SIZE(line_columns));

		for (; line < end && line->file == file; line++)
			add_line(table, listing, line, true);
		table_close(table);
	}
}

static void print_absence(const char *what, const char *reason)
{
	char *line = xasprintf("(%s)", reason);

	printf("\nNo %s available\n", what);
	cli_print_line("", 0, line);
	free(line);
}

static void print_text(const struct listing *listing, const char *label, bool is_first)
{
	if (!is_first)
		putchar('\n');
	cli_print_line("Function", 9, label);
	cli_print_line("Image", 9, listing->function->path);
	if (listing->no_source)
		print_absence("source", listing->no_source);
	else
		print_source(listing);
	if (listing->no_disassembly)
		print_absence("disassembly", listing->no_disassembly);
	else
		puts("\nDisassembly");

	struct table *table =
		table_open(TABLE_TEXT, instruction_columns, ARRAY_SIZE(instruction_columns));

	add_instructions(table, listing, true);
	table_close(table);
}

static void add_rows(struct table *table, const struct listing *listing)
{
	vec_foreach(line, &listing->lines)
		add_line(table, listing, line, false);
	add_instructions(table, listing, false);
	if (listing->no_source)
		cli_note("no source for %s: %s", listing->function->name, listing->no_source);
	if (listing->no_disassembly)
		cli_note("no disassembly for %s: %s", listing->function->name,
			 listing->no_disassembly);
}

static void print_listings(const struct dump *dump, const struct profile *profile,
			   const struct positions *positions, const function_list *chosen)
{
	const struct options *options = dump->options;
	struct listing_context context = { .symbols = dump->symbols,
					   .sources = dump_sources(dump),
					   .short_names = dump_label_style(dump) == LABEL_SHORT };
	struct table *rows =
		options->format == TABLE_TEXT
			? NULL
			: table_open(options->format, line_columns, ARRAY_SIZE(line_columns));
	struct labels labels;

	labels_make(&labels, symbols_functions(dump->symbols), dump_label_style(dump));
	vec_foreach(function, chosen) {
		uint32_t index = (*function)->index;
		struct listing listing;

		listing_build(&listing, &context, *function,
			      &positions->by_function.items[index].locations);
		listing_count(&listing, profile, dump->symbols);
		if (rows)
			add_rows(rows, &listing);
		else
			print_text(&listing, labels.texts[index], function == chosen->items);
		listing_free(&listing);
	}
	if (rows)
		table_close(rows);
	labels_free(&labels);
	sources_free(&context.sources);
}

int report_code(struct dump *dump)
{
	function_list chosen = { 0 };
	struct positions positions;
	struct profile profile;

	replay_for(&dump->view, profile_observer(&profile, &dump->view));
	positions_gather(&positions, &profile, dump->symbols);
	choose_functions(&chosen, dump, &positions);

	bool found = chosen.count;

	if (found) {
		print_listings(dump, &profile, &positions, &chosen);
	} else {
		cli_note("no function is named '%s'", dump->options->operand);
		cli_hint("the functions report lists them");
	}
	vec_free(&chosen);
	positions_free(&positions);
	profile_free(&profile);
	return found ? EXIT_SUCCESS : EXIT_FAILURE;
}
