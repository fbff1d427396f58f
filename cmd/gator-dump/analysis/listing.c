#include "gator-dump/analysis/listing.h"

#include "gator-dump/analysis/places.h"
#include "gator-dump/symbols/disassemble.h"

#include <string.h>

/* Lines with no code are shown between those with some, unless there are more than this. */
#define LINE_GAP_MAX 30

struct lister {
	struct listing *listing;
	struct symbols *symbols;
	struct listing_context *context;
	struct intern listed; /* the locations at which extents begin */
	function_list functions;
};

/* Keeps the instruction if it is the function's own, or of something inlined into that. */
static void keep_if_own(struct lister *lister, struct listed_instruction instruction)
{
	symbols_resolve(lister->symbols, instruction.location, false, &lister->functions);
	for (size_t level = 0; level < lister->functions.count; level++) {
		if (lister->functions.items[level] != lister->listing->function)
			continue;
		struct source_line place =
			symbols_source_line(lister->symbols, instruction.location, level);

		if (place.file && place.line > 0) {
			const struct elf_image *elf =
				symbols_elf(lister->symbols, instruction.location.image);

			instruction.file =
				sources_get(&lister->context->sources, place, elf->code->build_id);
			instruction.line = place.line;
		}
		instruction.text = pool_strdup(&lister->listing->pool, instruction.text);
		vec_push(&lister->listing->instructions, instruction);
		return;
	}
}

static void list_around(struct lister *lister, struct location seen)
{
	struct elf_image *elf = symbols_elf(lister->symbols, seen.image);
	struct disassembler *disassembler = NULL;
	uint64_t seen_at = seen.offset, address;
	struct buffer text = { 0 };
	struct symbol extent;
	struct location start;

	if (elf && elf_file_address(elf->code, seen.offset, &seen_at) &&
	    elf_image_extent(elf, seen_at, &extent)) {
		start = (struct location){ .image = seen.image, .offset = extent.address };
		if (intern_find(&lister->listed, &start, sizeof(start)) != INTERN_NONE)
			return;
		disassembler = disassembler_open(elf, &extent, lister->context->short_names);
	}
	if (!disassembler) {
		if (!lister->listing->no_disassembly)
			lister->listing->no_disassembly =
				symbols_why_no_disassembly(lister->symbols, seen);
		keep_if_own(lister, (struct listed_instruction){
					    .location = seen, .address = seen_at, .size = 1 });
		return;
	}
	intern_bytes(&lister->listed, &start, sizeof(start));
	for (size_t size; (size = disassembler_next(disassembler, &address, &text));)
		keep_if_own(lister,
			    (struct listed_instruction){
				    .location = { .image = seen.image,
						  .offset = address - seen_at + seen.offset },
				    .address = address,
				    .size = size,
				    .text = buffer_text(&text) });
	disassembler_close(disassembler);
	buffer_free(&text);
}

static int place_location(const void *key, const void *item)
{
	const struct location *location = key;
	const struct listed_instruction *instruction = item;

	if (location->image != instruction->location.image)
		return COMPARE(location->image, instruction->location.image);
	if (location->offset < instruction->location.offset)
		return -1;
	return location->offset - instruction->location.offset >= instruction->size;
}

static int compare_instructions(const void *a, const void *b)
{
	return place_location(&((const struct listed_instruction *)a)->location, b);
}

static int compare_lines(const void *first, const void *second)
{
	const struct listed_line *a = first, *b = second;

	return a->file == b->file ? COMPARE(a->number, b->number)
				  : strcmp(a->file->path, b->file->path);
}

static void list_lines(struct listing *listing)
{
	VEC(struct listed_line) with_code = { 0 };
	struct listed_line last = { 0 };

	vec_foreach(instruction, &listing->instructions)
		if (instruction->file)
			vec_push(&with_code, (struct listed_line){ .file = instruction->file,
								   .number = instruction->line });
	vec_sort(&with_code, compare_lines);
	vec_foreach(line, &with_code) {
		bool same_file = last.file && line->file == last.file;
		int gap_max = same_file && last.file->lines.count ? LINE_GAP_MAX : 0;

		if (!same_file || line->number - last.number > gap_max)
			last = (struct listed_line){ .file = line->file,
						     .number = line->number - 1 };
		while (last.number < line->number) {
			last.number++;
			vec_push(&listing->lines, last);
		}
	}
	vec_free(&with_code);
}

void listing_build(struct listing *listing, struct listing_context *context,
		   const struct function *function, const location_list *seen)
{
	struct lister lister = { .listing = listing,
				 .symbols = context->symbols,
				 .context = context };

	*listing = (struct listing){ .function = function };
	vec_foreach(location, seen)
		list_around(&lister, *location);
	vec_sort(&listing->instructions, compare_instructions);
	list_lines(listing);
	if (!listing->lines.count && seen->count)
		listing->no_source = symbols_why_no_source(context->symbols, seen->items[0].image);
	intern_free(&lister.listed);
	vec_free(&lister.functions);
}

void listing_free(struct listing *listing)
{
	vec_free(&listing->instructions);
	vec_free(&listing->lines);
	pool_free(&listing->pool);
}

struct listed_instruction *listing_instruction_at(const struct listing *listing,
						  struct location location)
{
	if (!listing->instructions.count)
		return NULL;
	return bsearch(&location, listing->instructions.items, listing->instructions.count,
		       sizeof(struct listed_instruction), place_location);
}

struct listed_line *listing_line_of(const struct listing *listing,
				    const struct listed_instruction *instruction)
{
	struct listed_line key = { .file = instruction->file, .number = instruction->line };

	if (!key.file)
		return NULL;
	return bsearch(&key, listing->lines.items, listing->lines.count, sizeof(key),
		       compare_lines);
}

static void hit(struct hits *hits, size_t tally, int64_t weight, bool is_self)
{
	if (is_self)
		hits->self += weight;
	if (hits->last != tally + 1)
		hits->total += weight;
	hits->last = tally + 1;
}

void listing_count(struct listing *listing, const struct profile *profile, struct symbols *symbols)
{
	const struct stacks *stacks = &profile->view->stacks;
	struct places places = { .stacks = stacks, .symbols = symbols };

	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct tally tally = profile_tally(profile, i);
		struct place own = place_of_self(&places, tally.stack);

		stack_foreach(frame, stacks, tally.stack) {
			struct listed_instruction *instruction =
				listing_instruction_at(listing, stack_location(stacks, frame));
			struct listed_line *line =
				instruction ? listing_line_of(listing, instruction) : NULL;
			bool is_self = frame == own.frame && own.function == listing->function;

			if (instruction)
				hit(&instruction->hits, i, tally.weight, is_self);
			if (line)
				hit(&line->hits, i, tally.weight, is_self);
		}
	}
	places_free(&places);
}
