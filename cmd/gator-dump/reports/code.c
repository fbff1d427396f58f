/* The code report: a function's source lines and disassembly. */
#include "cli/cli.h"
#include "gator-dump/analysis/listing.h"
#include "gator-dump/analysis/positions.h"
#include "gator-dump/reports.h"
#include "gator-dump/symbols/demangle.h"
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
	}

static const struct table_column line_columns[] = CODE_COLUMNS(NULL, "SOURCE");
static const struct table_column instruction_columns[] = CODE_COLUMNS("ADDRESS", "INSTRUCTION");

typedef bool name_test(const char *name, const char *wanted);

/* A C++ function may be asked for without its parameters. */
static bool is_named(const char *name, const char *wanted)
{
	return text_starts_with(name, wanted) && strchr("(", name[strlen(wanted)]);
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

			if (strchr("(<.[", *rest) || text_starts_with(rest, "::<"))
				return true;
		}
		depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
	}
	return false;
}

static bool has_function(const struct positions *positions, name_test *test, const char *wanted)
{
	vec_foreach(seen, &positions->by_function)
		if (seen->function && test(seen->function->name, wanted))
			return true;
	return false;
}

static void add_unsampled(struct positions *positions, uint32_t image, name_test *test,
			  const char *wanted)
{
	const struct elf_image *elf = symbols_elf(positions->symbols, image);
	uint64_t offset;

	if (!elf)
		return;
	vec_foreach(symbol, &elf->functions) {
		char *readable = demangle(symbol->name);

		if (test(readable ? readable : symbol->name, wanted) &&
		    elf_file_offset(elf->code, symbol->address, &offset))
			positions_add(positions,
				      (struct location){ .image = image, .offset = offset }, false);
		free(readable);
	}
}

/* The strictest test that finds the function, or NULL. Functions with samples come first. */
static name_test *find_function(const struct dump *dump, struct positions *positions)
{
	static name_test *const tests[] = { is_named, is_loosely_named };
	const char *wanted = dump->options->operand;

	for (size_t i = 0; i < ARRAY_SIZE(tests); i++)
		if (has_function(positions, tests[i], wanted))
			return tests[i];
	for (size_t i = 0; i < ARRAY_SIZE(tests); i++) {
		for (size_t image = 0; image < intern_count(dump->view.source->images); image++)
			add_unsampled(positions, image, tests[i], wanted);
		if (has_function(positions, tests[i], wanted))
			return tests[i];
	}
	return NULL;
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

static void add_line(struct table *table, const struct listing *listing,
		     const struct listed_line *line, bool blank_zeros)
{
	start_row(table, listing, "line", &line->hits, blank_zeros);
	table_text(table, line->file->path);
	table_integer(table, line->number);
	table_null(table);
	table_text(table, source_file_line(line->file, line->number));
}

static void add_instructions(struct table *table, const struct listing *listing, bool blank_zeros)
{
	vec_foreach(instruction, &listing->instructions) {
		start_row(table, listing, "instruction", &instruction->hits, blank_zeros);
		table_text(table, instruction->file ? instruction->file->path : NULL);
		table_integer_or_null(table, instruction->line, instruction->file);
		table_printf(table, "0x%" PRIx64, instruction->address);
		table_text(table, instruction->text);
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
			puts("(--source-dir DIR says where to look)");

		struct table *table =
			table_open(TABLE_TEXT, line_columns, ARRAY_SIZE(line_columns));

		for (; line < end && line->file == file; line++)
			add_line(table, listing, line, true);
		table_close(table);
	}
}

static void print_text(const struct listing *listing, bool is_first)
{
	if (!is_first)
		putchar('\n');
	cli_print_line("Function", 9, listing->function->name);
	cli_print_line("Image", 9, listing->function->path);
	if (listing->lines.count)
		print_source(listing);
	else
		puts("\nNo source available");
	puts(listing->instructions.count && listing->instructions.items[0].text
		     ? "\nDisassembly"
		     : "\nNo disassembly available: the image's code is not at hand");

	struct table *table =
		table_open(TABLE_TEXT, instruction_columns, ARRAY_SIZE(instruction_columns));

	add_instructions(table, listing, true);
	table_close(table);
}

static void print_listings(const struct dump *dump, const struct profile *profile,
			   const struct positions *positions, name_test *test)
{
	const struct options *options = dump->options;
	struct sources sources = { .directories = &options->source_directories };
	struct table *rows =
		options->format == TABLE_TEXT
			? NULL
			: table_open(options->format, line_columns, ARRAY_SIZE(line_columns));
	size_t printed = 0;

	vec_foreach(seen, &positions->by_function) {
		struct listing listing;

		if (!seen->function || !test(seen->function->name, options->operand))
			continue;
		listing_build(&listing, positions->symbols, &sources, seen->function,
			      &seen->locations);
		listing_count(&listing, profile, dump->symbols);
		if (rows) {
			vec_foreach(line, &listing.lines)
				add_line(rows, &listing, line, false);
			add_instructions(rows, &listing, false);
		} else {
			print_text(&listing, !printed++);
		}
		listing_free(&listing);
	}
	if (rows)
		table_close(rows);
	sources_free(&sources);
}

int report_code(struct dump *dump)
{
	const char *wanted = dump->options->operand;
	struct positions positions;
	struct profile profile;

	replay_for(&dump->view, profile_observer(&profile, &dump->view));
	positions_gather(&positions, &profile, dump->symbols);

	name_test *found = find_function(dump, &positions);

	if (found) {
		print_listings(dump, &profile, &positions, found);
	} else {
		cli_note("no function is named '%s'", wanted);
		cli_hint("the functions report lists them");
	}
	positions_free(&positions);
	profile_free(&profile);
	return found ? EXIT_SUCCESS : EXIT_FAILURE;
}
