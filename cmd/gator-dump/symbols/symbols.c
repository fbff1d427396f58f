#include "gator-dump/symbols/symbols.h"

#include "gator-dump/symbols/demangle.h"
#include "gator-dump/symbols/locate.h"
#include "machine/cpus.h"
#include "util/file.h"
#include "util/text.h"

#define HINTS_MAX 4

struct image {
	bool loaded;
	struct elf_image *elf;
	symbol_table listed; /* the kernel's or a JIT runtime's */
	struct buffer listing;
	struct idmap sites; /* by offset: where in `chains` its functions start, plus one */
	size_t unresolved, unresolved_leaves;
};

struct symbols {
	const struct event_source *source;
	struct locator locator;
	VEC(struct image) images;
	struct intern keys; /* a function's image and name */
	function_list functions;
	function_list chains; /* runs that each end with NULL */
	inlined_calls calls;
	string_list hints;
	struct pool pool;
};

struct symbols *symbols_new(const struct event_source *source, const struct symbol_search *search,
			    struct doubts *doubts, bool debug_info)
{
	struct symbols *symbols = xzalloc(1, sizeof(*symbols));

	symbols->source = source;
	locator_init(&symbols->locator, source, search, doubts, debug_info);
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	vec_foreach(image, &symbols->images) {
		elf_image_free(image->elf);
		vec_free(&image->listed);
		buffer_free(&image->listing);
		idmap_free(&image->sites);
	}
	vec_free(&symbols->images);
	vec_free(&symbols->functions);
	vec_free(&symbols->chains);
	vec_free(&symbols->calls);
	vec_free(&symbols->hints);
	intern_free(&symbols->keys);
	locator_free(&symbols->locator);
	pool_free(&symbols->pool);
	free(symbols);
}

static const char *path_of(const struct symbols *symbols, uint32_t image)
{
	return intern_get(symbols->source->images, image);
}

/*
 * A recorder that was killed saved none. The running kernel's serve only if it is that very boot.
 */
static void load_kernel_symbols(struct symbols *symbols, struct image *image)
{
	const struct capture_facts *facts = &symbols->source->capture->facts;
	const char *boot_id = machine_boot_id(&symbols->pool);

	buffer_add_text(&image->listing, symbols->source->kernel_symbols);
	if (!image->listing.size && !facts->complete && boot_id && facts->boot_id &&
	    text_equal(boot_id, facts->boot_id))
		file_read(AT_FDCWD, "/proc/kallsyms", 256 * MIB, &image->listing);
	symbol_table_read_kallsyms(&image->listed, buffer_text(&image->listing));
}

static struct image *image_of(struct symbols *symbols, uint32_t index)
{
	struct image *image = vec_at(&symbols->images, index);

	if (image->loaded)
		return image;
	const char *path = path_of(symbols, index);

	image->loaded = true;
	if (index == IMAGE_KERNEL)
		load_kernel_symbols(symbols, image);
	else if (image_is_jit_map(path) &&
		 locator_read_jit_map(&symbols->locator, path, &image->listing))
		symbol_table_read_jit_map(&image->listed, image->listing.data);
	else if (index != IMAGE_UNKNOWN)
		image->elf = locator_find_elf(&symbols->locator, path);
	return image;
}

struct elf_image *symbols_elf(struct symbols *symbols, uint32_t image)
{
	return image_of(symbols, image)->elf;
}

static void add_to_chain(struct symbols *symbols, const char *path, const char *symbol)
{
	char *readable = demangle(symbol);
	struct buffer key = { 0 };

	buffer_add(&key, path, strlen(path) + 1);
	buffer_add_text(&key, readable ? readable : symbol);

	uint32_t index = intern_bytes(&symbols->keys, key.data, key.size);

	if (index == symbols->functions.count) {
		const char *kept = intern_get(&symbols->keys, index);
		struct function function = { .index = index,
					     .name = kept + strlen(kept) + 1,
					     .image = path_base(kept),
					     .path = kept };

		vec_push(&symbols->functions,
			 (const void *)pool_copy(&symbols->pool, &function, sizeof(function)));
	}
	vec_push(&symbols->chains, symbols->functions.items[index]);
	buffer_free(&key);
	free(readable);
}

static void add_chain(struct symbols *symbols, struct image *image, struct location location,
		      bool is_leaf)
{
	const char *path = path_of(symbols, location.image);
	const struct symbol *symbol = symbol_table_find(&image->listed, location.offset);
	uint64_t address;

	if (image->elf && elf_file_address(image->elf->code, location.offset, &address)) {
		symbol = symbol_table_find(&image->elf->functions, address);
		debug_info_inlined(image->elf->debug_info, address, &symbols->calls);
		for (size_t i = symbols->calls.count; i-- > 0;)
			add_to_chain(symbols, path, symbols->calls.items[i].name);
	}
	if (symbol) {
		add_to_chain(symbols, symbol->module ? symbol->module : path, symbol->name);
	} else {
		char *name = xasprintf("%s+0x%" PRIx64, path_base(path), location.offset);

		add_to_chain(symbols, path, name);
		image->unresolved++;
		image->unresolved_leaves += is_leaf;
		free(name);
	}
	vec_push(&symbols->chains, NULL);
}

void symbols_resolve(struct symbols *symbols, struct location location, bool is_leaf,
		     function_list *functions)
{
	struct image *image = image_of(symbols, location.image);
	struct idmap_slot *site = idmap_put(&image->sites, location.offset);

	if (!site->index) {
		site->index = symbols->chains.count + 1;
		add_chain(symbols, image, location, is_leaf);
	}
	functions->count = 0;
	for (size_t i = site->index - 1; symbols->chains.items[i]; i++)
		vec_push(functions, symbols->chains.items[i]);
}

const struct function *symbols_function(const struct symbols *symbols, uint32_t index)
{
	return symbols->functions.items[index];
}

struct source_line symbols_source_line(struct symbols *symbols, struct location location,
				       size_t level)
{
	const struct elf_image *elf = symbols_elf(symbols, location.image);
	uint64_t address;

	if (!elf || !elf_file_address(elf->code, location.offset, &address))
		return (struct source_line){ 0 };
	if (!level)
		return debug_info_line(elf->debug_info, address);
	debug_info_inlined(elf->debug_info, address, &symbols->calls);
	return symbols->calls.items[symbols->calls.count - level].called_from;
}

static const char *hint_for(struct symbols *symbols, uint32_t index)
{
	const struct image *image = &symbols->images.items[index];
	const char *path = path_of(symbols, index);

	if (index == IMAGE_KERNEL)
		return image->listed.count
			       ? NULL
			       : "the capture has no kernel symbols; copy the target's /proc/kallsyms into it, from the same boot";
	if (image_is_jit_map(path))
		return pool_printf(
			&symbols->pool,
			"generated code has no names; have the runtime write %s, and supply it with --image",
			path);
	if (*path != '/')
		return NULL;
	if (!image->elf)
		return pool_printf(
			&symbols->pool,
			"no symbols for %s; supply it with --image FILE or --sysroot DIR", path);
	if (image->unresolved_leaves && !image->elf->debug &&
	    !elf_file_has_debug_info(image->elf->code))
		return pool_printf(
			&symbols->pool,
			"%s is stripped; supply its debug file or an unstripped copy with --image",
			path);
	return NULL;
}

static bool is_wanted(const struct symbols *symbols, const struct elf_file *file)
{
	for (size_t i = 0; i < intern_count(symbols->source->images); i++)
		if (text_equal(path_base(path_of(symbols, i)), path_base(file->path)))
			return true;
	vec_foreach(recorded, &symbols->source->capture->facts.images)
		if (recorded->build_id && text_equal(recorded->build_id, file->build_id))
			return true;
	vec_foreach(image, &symbols->images)
		if (image->elf && image->elf->debug &&
		    text_equal(image->elf->debug->path, file->path))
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

const string_list *symbols_hints(struct symbols *symbols)
{
	size_t known = symbols->hints.count;

	/* Each round takes the image that leaves the most unnamed. */
	while (symbols->hints.count < HINTS_MAX) {
		struct image *worst = NULL;

		vec_foreach(image, &symbols->images)
			if (image->unresolved > (worst ? worst->unresolved : 0))
				worst = image;
		if (!worst)
			break;
		const char *hint = hint_for(symbols, worst - symbols->images.items);

		if (hint)
			vec_push(&symbols->hints, hint);
		worst->unresolved = 0;
	}
	if (!known && symbols->hints.count)
		hint_at_unwanted(symbols);
	return &symbols->hints;
}
