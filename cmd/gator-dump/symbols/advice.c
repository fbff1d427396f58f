/* Why names, source or instructions are missing, and what would supply them. */
#include "elf/go-table.h"
#include "gator-dump/symbols/symbols-internal.h"
#include "util/text.h"

#define HINTS_MAX 4

/* Ends a remedy with the other way to get a file, unless that has been tried. */
static const char *or_debuginfod(const struct elf_image *elf)
{
	return *elf->code->build_id && !debuginfod_is_wanted()
		       ? ", or name a server that has it in DEBUGINFOD_URLS"
		       : "";
}

static const char *debug_info_hint(struct symbols *symbols, uint32_t index)
{
	const struct elf_image *elf = symbols->images.items[index].elf;
	const char *problem = elf ? debug_info_problem(elf->debug_info) : NULL;

	if (!problem)
		return NULL;
	return pool_printf(&symbols->pool, "cannot read all the debug information of %s: %s",
			   symbols_path(symbols, index),
			   locator_restate(&symbols->locator, problem));
}

static const char *jit_hint(struct symbols *symbols, uint32_t index)
{
	const char *path = symbols_path(symbols, index);

	if (symbols->images.items[index].listed.count)
		return pool_printf(&symbols->pool, "some generated code is not listed in %s", path);

	const char *remedy = runtimes_remedy(&symbols->runtimes, symbols->source, path);

	if (remedy)
		return pool_printf(&symbols->pool,
				   "generated code has no names; %s, and record again", remedy);
	return pool_printf(
		&symbols->pool,
		"generated code has no names; have the runtime write %s, and supply it with --image",
		path);
}

static const char *hint_for(struct symbols *symbols, uint32_t index)
{
	const struct image *image = &symbols->images.items[index];
	const char *path = symbols_path(symbols, index);

	if (index == IMAGE_KERNEL)
		return image->listed.count
			       ? NULL
			       : "the capture has no kernel symbols; copy the target's /proc/kallsyms into it, from the same boot";
	if (image_is_jit_map(path))
		return jit_hint(symbols, index);
	if (*path != '/')
		return NULL;
	if (!image->elf)
		return pool_printf(
			&symbols->pool, "no symbols for %s; supply it with --image FILE%s", path,
			locator_was_unseen(&symbols->locator, path) ? "" : " or --sysroot DIR");
	if (image->unnamed_leaves && !image->elf->debug &&
	    !elf_file_has_debug_info(image->elf->code))
		return pool_printf(
			&symbols->pool,
			"%s is stripped; supply its debug file or an unstripped copy with --image%s",
			path, or_debuginfod(image->elf));
	return NULL;
}

static bool is_wanted(const struct symbols *symbols, const struct elf_file *file)
{
	for (size_t i = 0; i < intern_count(symbols->source->images); i++)
		if (text_equal(path_base(symbols_path(symbols, i)), path_base(file->path)))
			return true;
	vec_foreach(recorded, &symbols->source->capture->facts.images)
		if (recorded->build_id && text_equal(recorded->build_id, file->build_id))
			return true;
	vec_foreach(image, &symbols->images)
		vec_foreach(taken, &image->files)
			if (text_equal(taken->path, file->path))
				return true;
	return false;
}

/* Someone who is told to supply a file, and believes that they have, needs to know this. */
static void hint_at_unwanted(struct symbols *symbols)
{
	vec_foreach(file, &symbols->locator.given)
		if (!is_wanted(symbols, *file))
			vec_push(
				&symbols->hints,
				pool_printf(
					&symbols->pool,
					"%s is not used: no image in the capture has its file name or build id",
					(*file)->path));
}

static void add_hint(struct symbols *symbols, const char *hint)
{
	if (!hint || symbols->hints.count >= HINTS_MAX)
		return;
	vec_foreach(known, &symbols->hints)
		if (text_equal(*known, hint))
			return;
	vec_push(&symbols->hints, hint);
}

static int compare_unnamed(const void *first, const void *second)
{
	const struct image *a = *(struct image *const *)first, *b = *(struct image *const *)second;

	return a->unnamed != b->unnamed ? COMPARE(b->unnamed, a->unnamed) : COMPARE(a, b);
}

const string_list *symbols_hints(struct symbols *symbols)
{
	VEC(const struct image *) worst = { 0 };

	if (symbols->has_hinted)
		return &symbols->hints;
	symbols->has_hinted = true;
	add_hint(symbols, debuginfod_problem(&symbols->locator.debuginfod));
	for (uint32_t i = 0; i < symbols->images.count; i++)
		add_hint(symbols, debug_info_hint(symbols, i));
	vec_foreach(image, &symbols->images)
		if (image->unnamed)
			vec_push(&worst, image);
	vec_sort(&worst, compare_unnamed);
	vec_foreach(image, &worst)
		add_hint(symbols, hint_for(symbols, *image - symbols->images.items));
	if (symbols->hints.count)
		hint_at_unwanted(symbols);
	vec_free(&worst);
	return &symbols->hints;
}

/* For an image that has no ELF file. */
static const char *why_no_file(struct symbols *symbols, uint32_t index)
{
	const char *path = symbols_path(symbols, index);

	if (index == IMAGE_KERNEL)
		return "only the names of the kernel's functions are recorded; objdump -dS on its vmlinux or module shows their code";
	if (image_is_jit_map(path))
		return "generated code is in no file, and is not recorded; only its runtime can print it";
	if (*path != '/')
		return "this code is in no file, and the capture has no copy of it";
	return pool_printf(&symbols->pool,
			   "%s was not found; supply it with --image FILE or --sysroot DIR", path);
}

const char *symbols_why_no_source(struct symbols *symbols, uint32_t image)
{
	const struct elf_image *elf = symbols_elf(symbols, image);
	const char *path = symbols_path(symbols, image);

	if (!elf)
		return why_no_file(symbols, image);
	if (!symbols->locator.debug_info)
		return "debug information is turned off; --parse-debug-info yes turns it on";
	if (!elf->debug_info)
		return pool_printf(
			&symbols->pool,
			"%s has no debug information; %s, or supply its debug file with --image%s",
			path,
			go_table_find(elf->code).count ? "link it without -s and -w"
						       : "build it with -g",
			or_debuginfod(elf));

	const char *hint = debug_info_hint(symbols, image);

	return hint ? hint
		    : "the debug information has no lines for this code; the linker made it, or it needs compiling with -g";
}

const char *symbols_why_no_disassembly(struct symbols *symbols, struct location location)
{
	struct elf_image *elf = symbols_elf(symbols, location.image);
	struct symbol extent;
	uint64_t address;

	if (!elf)
		return why_no_file(symbols, location.image);
	if (!elf_file_address(elf->code, location.offset, &address) ||
	    !elf_file_bytes(elf->code, address).size)
		return pool_printf(&symbols->pool,
				   "%s does not hold this code; supply the right file with --image",
				   locator_restate(&symbols->locator, elf->code->path));
	if (!elf_image_extent(elf, address, &extent))
		return "no symbol or unwind table says where this function begins; supply a debug file or an unstripped copy with --image";
	return "only Arm and x86 instructions are decoded; the target's objdump -d shows others";
}
