#include "gator-dump/html/code.h"

#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/analysis/listing.h"
#include "gator-dump/json.h"
#include "gator-dump/symbols/notes.h"

#define LISTINGS_SIZE_MAX (3 * MIB)

static void add_lines(struct buffer *json, const struct listing *listing, struct intern *files)
{
	json_open(json, "lines", '[');
	vec_foreach(line, &listing->lines) {
		json_open(json, NULL, '[');
		json_integer(json, NULL, intern_text(files, line->file->path));
		json_integer(json, NULL, line->number);
		json_text(json, NULL, source_file_line(line->file, line->number));
		json_close(json, ']');
	}
	json_close(json, ']');
}

static void add_instructions(struct buffer *json, const struct listing *listing)
{
	json_open(json, "instructions", '[');
	vec_foreach(instruction, &listing->instructions) {
		const struct listed_line *line = listing_line_of(listing, instruction);

		json_open(json, NULL, '[');
		buffer_printf(json, "\"%" PRIx64 "\"", instruction->address);
		json_text(json, NULL, instruction->text);
		json_integer(json, NULL, line ? line - listing->lines.items : -1);
		json_close(json, ']');
	}
	json_close(json, ']');
}

/* Pairs of a position and the instruction that it is in. */
static void add_sites(struct buffer *json, const struct listing *listing,
		      struct positions *positions, const location_list *seen)
{
	json_open(json, "sites", '[');
	vec_foreach(location, seen) {
		const struct listed_instruction *found = listing_instruction_at(listing, *location);

		if (!found)
			continue;
		json_open(json, NULL, '[');
		json_integer(json, NULL, positions_add(positions, *location, false));
		json_integer(json, NULL, found - listing->instructions.items);
		json_close(json, ']');
	}
	json_close(json, ']');
}

static void add_listing(struct buffer *json, struct positions *positions,
			struct listing_context *context, const struct function *function,
			struct intern *files)
{
	const location_list *seen = &positions->by_function.items[function->index].locations;
	struct listing listing;

	listing_build(&listing, context, function, seen);
	json_open(json, NULL, '{');
	json_integer(json, "function", function->index);
	json_text(json, "noSource", listing.no_source);
	json_text(json, "noDisassembly", listing.no_disassembly);
	add_lines(json, &listing, files);
	add_instructions(json, &listing);
	add_sites(json, &listing, positions, seen);
	json_close(json, '}');
	listing_free(&listing);
}

static void add_functions(struct buffer *json, const struct dump *dump,
			  const struct positions *positions)
{
	const function_list *functions = symbols_functions(dump->symbols);
	struct labels whole, shown;

	labels_make(&whole, functions, LABEL_WHOLE);
	labels_make(&shown, functions, dump_label_style(dump));
	json_open(json, "functions", '[');
	for (size_t i = 0; i < positions->by_function.count; i++) {
		const struct function *function = positions->by_function.items[i].function;

		json_open(json, NULL, '{');
		json_text(json, "name", function ? shown.texts[i] : "");
		json_text(json, "wholeName", function ? whole.texts[i] : "");
		json_text(json, "image", function ? function->image : "");
		if (function && function_is_note(function))
			json_boolean(json, "isNote", true);
		if (function && function->file)
			json_text(json, "file", function_file_end(function, 1));
		if (function && function->line)
			json_integer(json, "line", function->line);
		json_close(json, '}');
	}
	json_close(json, ']');
	labels_free(&whole);
	labels_free(&shown);
}

/* Takes each profile's hottest function in turn, and then each one's next. */
static void rank_functions(function_list *ranked, const struct page_profiles *profiles)
{
	struct symbols *symbols = profiles->positions.symbols;
	VEC(function_counts) lists = { 0 };
	struct idmap taken = { 0 };

	vec_foreach(samples, &profiles->samples)
		profile_count_functions(&samples->profile, symbols, true,
					vec_at(&lists, lists.count));
	profile_count_functions(&profiles->times, symbols, true, vec_at(&lists, lists.count));
	for (size_t rank = 0; rank < symbols_functions(symbols)->count; rank++) {
		vec_foreach(list, &lists) {
			const struct function *function =
				rank < list->count ? list->items[rank].function : NULL;

			if (function && !function_is_note(function) &&
			    idmap_number(&taken, function->index) == ranked->count)
				vec_push(ranked, function);
		}
	}
	vec_foreach(list, &lists)
		vec_free(list);
	vec_free(&lists);
	idmap_free(&taken);
}

void page_add_code(struct buffer *json, struct page_profiles *profiles, const struct dump *dump)
{
	struct listing_context context = { .symbols = dump->symbols,
					   .sources = dump_sources(dump),
					   .short_names = dump_label_style(dump) == LABEL_SHORT };
	function_list hottest = { 0 };
	struct intern files = { 0 };
	size_t listed = 0;

	add_functions(json, dump, &profiles->positions);
	rank_functions(&hottest, profiles);
	json_open(json, "listings", '[');
	for (size_t end = json->size + LISTINGS_SIZE_MAX;
	     listed < hottest.count && json->size < end;)
		add_listing(json, &profiles->positions, &context, hottest.items[listed++], &files);
	json_close(json, ']');
	json_boolean(json, "listsAllCode", listed == hottest.count);
	json_open(json, "files", '[');
	for (uint32_t i = 0; i < intern_count(&files); i++)
		json_text(json, NULL, intern_get(&files, i));
	json_close(json, ']');

	vec_free(&hottest);
	intern_free(&files);
	sources_free(&context.sources);
}
