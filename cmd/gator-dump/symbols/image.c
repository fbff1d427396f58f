#include "gator-dump/symbols/image.h"

#include "elf/go-table.h"
#include "gator-dump/symbols/debug-info.h"
#include "gator-dump/symbols/mini-debug-info.h"
#include "gator-dump/symbols/plt.h"
#include "gator-dump/symbols/unwind-ranges.h"
#include "util/text.h"

#include <limits.h>

/* How many words are enough to tell Arm code from Thumb. */
#define SAMPLE_WORDS 8

/* In .gnu.version, this marks a name that is kept only for old programs. */
#define VERSION_IS_HIDDEN 0x8000

/*
 * Of several names for one function, people know the public one without underscores. Old names are
 * hidden versions, as cfree is of free, or weak, as index is for strchr.
 */
static int rank_of(const GElf_Sym *entry, const char *name, bool is_hidden_version)
{
	int binding = GELF_ST_BIND(entry->st_info);

	return 64 * (entry->st_size > 0) + 32 * (binding != STB_LOCAL) +
	       16 * !(is_hidden_version || strchr(name, '@')) -
	       2 * (int)MIN(strspn(name, "_"), 7U) - (binding == STB_WEAK);
}

static void add_symbol(struct elf_image *image, Elf *elf, const GElf_Sym *entry, const char *name,
		       const char *source, bool is_hidden_version)
{
	bool is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL;
	int type = GELF_ST_TYPE(entry->st_info);
	struct symbol symbol = { .address = entry->st_value,
				 .size = entry->st_size,
				 .name = name,
				 .rank = rank_of(entry, name, is_hidden_version),
				 .kind = is_local ? SYMBOL_LOCAL : SYMBOL_GLOBAL };
	GElf_Shdr section;

	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
	    entry->st_shndx == SHN_UNDEF ||
	    !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR))
		return;
	if (image->code->machine == EM_ARM) {
		symbol.thumb = symbol.address & 1;
		symbol.address &= ~UINT64_C(1);
	}
	if (!symbol.size) {
		symbol.unsized = true;
		symbol.size = section.sh_addr + section.sh_size - symbol.address;
	}

	/* A hidden symbol was global until it was linked, and need not follow its file's. */
	if (is_local && GELF_ST_VISIBILITY(entry->st_other) == STV_DEFAULT)
		symbol.origin = source;
	image->has_local_symbols |= is_local;
	vec_push(*name == '$' ? &image->regions : &image->functions, symbol);
	if (type == STT_GNU_IFUNC)
		vec_push(&image->indirect, symbol);
}

/* A file symbol may name an object file instead, or a unit that the compiler made up. */
static bool is_source_file(const char *name)
{
	const char *suffix = strrchr(name, '.');

	return suffix && is_letter(suffix[1]) && !text_equal(suffix, ".o");
}

static void read_symbols(struct elf_image *image, const struct elf_file *file)
{
	GElf_Shdr header;
	Elf_Data *versions = elf_file_section(file, ".gnu.version", &header);
	Elf *elf = file->elf;
	GElf_Sym entry;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;
		Elf_Data *data = elf_getdata(section, NULL);
		const char *source = NULL;

		for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
			const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
			GElf_Versym version = 0;

			if (header.sh_type == SHT_DYNSYM)
				gelf_getversym(versions, i, &version);
			if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
				source = name && is_source_file(name) ? name : NULL;
			else if (name && *name)
				add_symbol(image, elf, &entry, name, source,
					   version & VERSION_IS_HIDDEN);
		}
	}
}

/* A symbol table spells a few names otherwise, so these rank under all of its own. */
static void read_go_names(struct elf_image *image)
{
	struct go_table table = go_table_find(image->code);
	struct go_function function;

	for (size_t i = 0; i < table.count; i++)
		if (go_table_function(&table, i, &function) && *function.name)
			vec_push(&image->functions,
				 (struct symbol){ .address = function.start,
						  .size = function.end - function.start,
						  .name = function.name,
						  .rank = INT_MIN,
						  .kind = SYMBOL_GLOBAL });
}

struct elf_image *elf_image_new(struct elf_file *code, struct elf_file *debug)
{
	struct elf_image *image = xzalloc(1, sizeof(*image));

	image->code = code;
	image->debug = debug;
	read_symbols(image, code);
	if (debug)
		read_symbols(image, debug);
	else
		image->mini_debug = mini_debug_info_open(code, &image->mini_debug_bytes);
	if (image->mini_debug)
		read_symbols(image, image->mini_debug);
	if (!image->has_local_symbols)
		read_go_names(image);
	symbol_table_finish(&image->functions);
	symbol_table_finish(&image->indirect);
	symbol_table_finish(&image->regions);
	return image;
}

void elf_image_free(struct elf_image *image)
{
	if (!image)
		return;
	debug_info_close(image->debug_info);
	vec_free(&image->functions);
	vec_free(&image->indirect);
	vec_free(&image->regions);
	vec_free(&image->stubs);
	unwind_ranges_close(image->ranges);
	elf_file_close(image->code);
	elf_file_close(image->debug);
	elf_file_close(image->mini_debug);
	buffer_free(&image->mini_debug_bytes);
	free(image);
}

static bool find_range(struct elf_image *image, uint64_t address, struct unwind_range *range)
{
	if (!image->ranges)
		image->ranges = unwind_ranges_open(image->code);
	return unwind_ranges_find(image->ranges, address, range);
}

/* A symbol without a size lasts until the next, but in a stripped file that may be missing. */
static bool ends_before(struct elf_image *image, const struct symbol *symbol, uint64_t address)
{
	struct unwind_range range;

	return symbol->unsized && !image->has_local_symbols && find_range(image, address, &range) &&
	       range.start > symbol->address;
}

/*
 * A caller is looked up just before its return address. But the C library makes signal handlers and
 * contexts return to the first byte of a routine, and before that there is only padding.
 */
static const struct symbol *symbol_after_padding(struct elf_image *image, uint64_t address)
{
	const struct symbol *next = symbol_table_find(&image->functions, address + 1);
	struct unwind_range range;

	if (!next || !image->has_local_symbols ||
	    (find_range(image, address, &range) && range.kind != RANGE_SIGNAL_RETURN))
		return NULL;
	return next;
}

const struct symbol *elf_image_symbol(struct elf_image *image, uint64_t address)
{
	const struct symbol *symbol = symbol_table_find(&image->functions, address);

	if (symbol)
		return ends_before(image, symbol, address) ? NULL : symbol;
	if (!image->has_read_stubs && plt_holds(image->code, address)) {
		plt_read(&image->stubs, image->code, &image->indirect);
		image->has_read_stubs = true;
	}
	symbol = symbol_table_find(&image->stubs, address);
	return symbol ? symbol : symbol_after_padding(image, address);
}

/* Only symbols record this. Most Arm instructions begin with 0xe, for "always". */
static bool looks_like_thumb(const struct elf_file *file, const struct symbol *extent)
{
	struct slice code = elf_file_bytes(file, extent->address);
	size_t words = MIN(extent->size / 4, SAMPLE_WORDS), unconditional = 0;

	for (size_t i = 0; i < words; i++)
		unconditional += elf_number_at(code, 4 * i, 4) >> 28 == 0xe;
	return extent->address % 4 || 2 * unconditional <= words;
}

/* Leaves out the functions on either side of an address that do have symbols. */
static void trim_run(const symbol_table *functions, uint64_t address, struct symbol *run)
{
	const struct symbol *before = symbol_table_floor(functions, address);
	size_t after = before ? before + 1 - functions->items : 0;
	uint64_t end = run->address + run->size;

	if (before && !before->unsized)
		run->address = MAX(run->address, before->address + before->size);
	if (after < functions->count)
		end = MIN(end, functions->items[after].address);
	run->size = end - run->address;
}

bool elf_image_extent(struct elf_image *image, uint64_t address, struct symbol *extent)
{
	static const enum symbol_kind kinds[] = { [RANGE_FUNCTION] = SYMBOL_UNNAMED,
						  [RANGE_SIGNAL_RETURN] = SYMBOL_SIGNAL_RETURN,
						  [RANGE_FUNCTIONS] = SYMBOL_UNNAMED_RUN };
	const struct symbol *symbol = elf_image_symbol(image, address);
	struct unwind_range range;

	if (symbol) {
		*extent = *symbol;
		return true;
	}
	if (!find_range(image, address, &range))
		return false;
	*extent = (struct symbol){ .address = range.start,
				   .size = range.size,
				   .kind = kinds[range.kind] };
	if (range.kind == RANGE_FUNCTIONS)
		trim_run(&image->functions, address, extent);

	/* Such an entry begins a byte early, for the sake of that same lookup. */
	if (range.kind == RANGE_SIGNAL_RETURN && image->code->machine == EM_X86_64) {
		extent->address++;
		extent->size--;
	}
	extent->thumb = image->code->machine == EM_ARM && looks_like_thumb(image->code, extent);
	return true;
}
