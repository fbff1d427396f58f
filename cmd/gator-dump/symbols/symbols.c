#include "gator-dump/symbols/demangle.h"
#include "gator-dump/symbols/notes.h"
#include "gator-dump/symbols/short-name.h"
#include "gator-dump/symbols/symbols-internal.h"
#include "util/text.h"

/* As GDB shows it. */
#define SIGNAL_RETURN_NAME "<signal handler called>"

/* A runtime's map is read whole, so the longer it is, the less often. */
#define JIT_BYTES_PER_REFRESH (512 * KIB)

/* On a busy machine, programs come and go without end. */
#define UNUSED_REFRESHES_MAX 120

struct symbols *symbols_new(const struct event_source *source, const struct symbol_search *search,
			    struct doubts *doubts, bool debug_info)
{
	struct symbols *symbols = xzalloc(1, sizeof(*symbols));

	symbols->source = source;
	locator_init(&symbols->locator, source, search, doubts, debug_info);
	return symbols;
}

static void unload(struct image *image)
{
	elf_image_free(image->elf);
	vec_free(&image->listed);
	buffer_free(&image->listing);
	vec_free(&image->files);
	idmap_free(&image->sites);
	*image = (struct image){ 0 };
}

void symbols_free(struct symbols *symbols)
{
	vec_foreach(image, &symbols->images)
		unload(image);
	vec_free(&symbols->images);
	function_set_free(&symbols->functions);
	idmap_free(&symbols->described);
	vec_free(&symbols->chains);
	vec_free(&symbols->calls);
	vec_free(&symbols->hints);
	runtimes_free(&symbols->runtimes);
	locator_free(&symbols->locator);
	pool_free(&symbols->pool);
	free(symbols);
}

/* A recorder that was killed saved none. */
static void load_kernel_symbols(struct symbols *symbols, struct image *image)
{
	const struct capture_facts *facts = &symbols->source->capture->facts;

	buffer_add_text(&image->listing, symbols->source->kernel_symbols);
	if (!image->listing.size && !facts->complete)
		locator_read_kallsyms(&symbols->locator, &image->listing);
	symbol_table_read_kallsyms(&image->listed, buffer_text(&image->listing),
				   symbols->source->lacks_kernel_symbols);
}

struct image *symbols_image(struct symbols *symbols, uint32_t index)
{
	struct image *image = vec_at(&symbols->images, index);

	if (image->loaded)
		return image;
	const char *path = symbols_path(symbols, index);

	image->loaded = true;
	image->was_unfinished = !symbols->source->capture->facts.complete;
	image->was_described = locator_is_described(&symbols->locator, path);
	if (index == IMAGE_KERNEL)
		load_kernel_symbols(symbols, image);
	else if (image_is_jit_map(path) &&
		 locator_read_jit_map(&symbols->locator, path, &image->listing))
		symbol_table_read_jit_map(&image->listed, image->listing.data);
	else if (index != IMAGE_UNKNOWN)
		image->elf = locator_find_elf(&symbols->locator, path);
	image->files = locator_hand_over(&symbols->locator);
	return image;
}

static bool is_stale(struct symbols *symbols, uint32_t index)
{
	struct image *image = &symbols->images.items[index];
	const char *path = symbols_path(symbols, index);

	if (!image->was_unfinished)
		return false;
	if (!image->was_described && locator_is_described(&symbols->locator, path))
		return true;
	if (symbols->source->capture->facts.complete)
		return !image->elf && (index != IMAGE_KERNEL || *symbols->source->kernel_symbols);
	return image_is_jit_map(path) && image->unnamed &&
	       image->refreshes++ >= image->listing.size / JIT_BYTES_PER_REFRESH &&
	       locator_live_map_size(&symbols->locator, path) > (int64_t)image->listing.size;
}

void symbols_refresh(struct symbols *symbols)
{
	bool has_unloaded = false;

	for (uint32_t i = 0; i < symbols->images.count; i++) {
		struct image *image = &symbols->images.items[i];

		if (image->loaded &&
		    (++image->unused_for > UNUSED_REFRESHES_MAX || is_stale(symbols, i))) {
			unload(image);
			has_unloaded = true;
		}
	}
	if (!has_unloaded)
		return;
	idmap_free(&symbols->described);
	symbols->chains.count = 0;
	vec_foreach(image, &symbols->images) {
		idmap_free(&image->sites);
		image->unnamed = image->unnamed_leaves = 0;
	}
}

struct elf_image *symbols_elf(struct symbols *symbols, uint32_t image)
{
	return symbols_image(symbols, image)->elf;
}

static const struct function *add_declared(struct symbols *symbols, struct function function,
					   const struct declaration *declaration)
{
	char *file = declaration && declaration->place.line ? source_line_path(declaration->place)
							    : NULL;

	if (file) {
		function.file = file;
		function.line = declaration->place.line;
		function.column = declaration->column;
		function.is_external = declaration->is_external;
	}
	const struct function *added = function_set_add(&symbols->functions, function);

	free(file);
	return added;
}

static const struct function *add_inlined(struct symbols *symbols, const char *path,
					  const struct declaration *declaration)
{
	char *readable = demangle(declaration->name);
	struct function function = { .name = readable ? readable : declaration->name,
				     .path = path,
				     .is_external = declaration->is_external };

	if (readable || declaration->lacks_mangling)
		function.linkage_name = declaration->name;

	const struct function *added = add_declared(symbols, function, declaration);

	free(readable);
	return added;
}

/* Identical functions may be folded into one, with the symbol of one and the declaration of
 * another. */
static bool are_named_alike(const struct symbol *symbol, const struct declaration *declaration)
{
	struct buffer declared = { 0 }, linked = { 0 };

	short_name_add(&declared, declaration->name, 0);
	short_name_add(&linked, symbol->name, 0);

	const char *scope_end = strrchr(buffer_text(&declared), ':');
	bool alike = strstr(buffer_text(&linked), scope_end ? scope_end : declared.data);

	buffer_free(&declared);
	buffer_free(&linked);
	return alike;
}

/* The same name as an inlined copy of the function has, and a clone's suffix. To be freed. */
static char *common_name_of(const struct symbol *symbol, const struct declaration *declaration)
{
	if (!declaration || !declaration->lacks_mangling || !are_named_alike(symbol, declaration))
		return NULL;
	return xasprintf("%s%s", declaration->name, strchrnul(symbol->name, '.'));
}

static const struct function *add_from_elf(struct symbols *symbols, const char *path,
					   struct elf_image *elf, const struct symbol *symbol)
{
	const struct declaration *declaration =
		debug_info_function(elf->debug_info, symbol->address);
	char *common_name = common_name_of(symbol, declaration);
	struct buffer name = { 0 };

	symbol_add_name(&name, symbol, false);

	struct function function = { .name = buffer_text(&name),
				     .path = path,
				     .file = symbol->origin,
				     .entry = symbol->address,
				     .is_external = symbol->kind == SYMBOL_GLOBAL,
				     .common_name = common_name };

	if (!text_starts_with(function.name, symbol->name))
		function.linkage_name = symbol->kind == SYMBOL_STUB ? function.name : symbol->name;

	const struct function *added = add_declared(symbols, function, declaration);

	buffer_free(&name);
	free(common_name);
	return added;
}

/* A runtime lists a function again each time that it compiles it, so only the name counts. */
static const struct function *add_listed(struct symbols *symbols, uint32_t image,
					 const struct symbol *symbol)
{
	char *readable = demangle(symbol->name);
	struct function function = { .name = readable ? readable : symbol->name,
				     .path = symbol->origin ? symbol->origin
							    : symbols_path(symbols, image),
				     .entry = image == IMAGE_KERNEL ? symbol->address : 0,
				     .is_external = image != IMAGE_KERNEL,
				     .linkage_name = readable ? symbol->name : NULL };
	const struct function *added = function_set_add(&symbols->functions, function);

	free(readable);
	return added;
}

static const struct function *function_of_symbol(struct symbols *symbols, uint32_t image,
						 const struct symbol *symbol)
{
	struct idmap_slot *slot = idmap_put(&symbols->described, (uintptr_t)symbol);
	struct elf_image *elf = symbols_elf(symbols, image);

	if (!slot->pointer && elf)
		slot->pointer =
			(void *)add_from_elf(symbols, symbols_path(symbols, image), elf, symbol);
	else if (!slot->pointer)
		slot->pointer = (void *)add_listed(symbols, image, symbol);
	return slot->pointer;
}

static void chain_inlined(struct symbols *symbols, uint32_t image, uint64_t address)
{
	debug_info_inlined(symbols_elf(symbols, image)->debug_info, address, &symbols->calls);
	for (size_t i = symbols->calls.count; i-- > 0;) {
		const struct declaration *callee = symbols->calls.items[i].callee;
		struct idmap_slot *slot = idmap_put(&symbols->described, (uintptr_t)callee);

		if (!slot->pointer)
			slot->pointer =
				(void *)add_inlined(symbols, symbols_path(symbols, image), callee);
		vec_push(&symbols->chains, slot->pointer);
	}
}

/* `extent` is in offsets in the file. */
static const struct function *add_unnamed(struct symbols *symbols, uint32_t image,
					  const struct symbol *extent)
{
	const char *path = symbols_path(symbols, image);
	struct buffer name = { 0 };

	if (extent->kind == SYMBOL_SIGNAL_RETURN)
		buffer_add_text(&name, SIGNAL_RETURN_NAME);
	else
		buffer_printf(&name, "%s+0x%" PRIx64, path_base(path), extent->address);
	if (extent->kind == SYMBOL_UNNAMED_RUN)
		buffer_printf(&name, "..0x%" PRIx64, extent->address + extent->size);

	struct function function = { .name = buffer_text(&name),
				     .path = path,
				     .is_external = true };
	const struct function *added = function_set_add(&symbols->functions, function);

	buffer_free(&name);
	return added;
}

static void add_chain(struct symbols *symbols, struct image *image, struct location location,
		      bool is_leaf)
{
	const struct symbol *symbol = symbol_table_find(&image->listed, location.offset);
	struct symbol extent = { .address = location.offset, .kind = SYMBOL_UNNAMED };
	uint64_t address;

	if (image->elf && elf_file_address(image->elf->code, location.offset, &address)) {
		chain_inlined(symbols, location.image, address);
		symbol = elf_image_symbol(image->elf, address);
		if (!symbol && elf_image_extent(image->elf, address, &extent))
			extent.address += location.offset - address;
	}
	vec_push(&symbols->chains, symbol ? function_of_symbol(symbols, location.image, symbol)
					  : add_unnamed(symbols, location.image, &extent));
	vec_push(&symbols->chains, NULL);
	if (!symbol && extent.kind != SYMBOL_SIGNAL_RETURN) {
		image->unnamed++;
		image->unnamed_leaves += is_leaf;
	}
}

static void add_note(struct symbols *symbols, struct location location)
{
	struct function note = { .name = note_name(location),
				 .path = NOTE_IMAGE,
				 .is_external = true };

	vec_push(&symbols->chains, function_set_add(&symbols->functions, note));
	vec_push(&symbols->chains, NULL);
}

void symbols_resolve(struct symbols *symbols, struct location location, bool is_leaf,
		     function_list *functions)
{
	struct image *image = symbols_image(symbols, location.image);
	struct idmap_slot *site = idmap_put(&image->sites, location.offset);

	image->unused_for = 0;
	if (!site->index) {
		site->index = symbols->chains.count + 1;
		if (note_name(location))
			add_note(symbols, location);
		else
			add_chain(symbols, image, location, is_leaf);
	}
	functions->count = 0;
	for (size_t i = site->index - 1; symbols->chains.items[i]; i++)
		vec_push(functions, symbols->chains.items[i]);
}

const function_list *symbols_functions(const struct symbols *symbols)
{
	return &symbols->functions.all;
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
