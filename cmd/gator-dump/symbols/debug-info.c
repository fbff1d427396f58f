#include "gator-dump/symbols/debug-info.h"

#include "gator-dump/symbols/die.h"
#include "gator-dump/symbols/scopes.h"
#include "gator-dump/symbols/split-dwarf.h"

#include <unistd.h>

struct range {
	uint64_t start, end;
	Dwarf_Die die;
};

typedef VEC(struct range) range_list;

/* Indexed here, since clang writes no .debug_aranges and libdw searches a unit from its top. */
struct debug_info {
	const struct elf_file *file;
	Dwarf *dwarf, *shared_dwarf;
	Elf *reopened; /* for split DWARF */
	struct elf_file *shared;
	range_list units;
	bool is_split;
	struct idmap ranges_within; /* range lists by DIE, made on first need */
	struct idmap declarations;  /* likewise */
	struct scopes scopes;
	const char *problem;
	struct pool pool;
};

char *source_line_path(struct source_line place)
{
	const char *directory = place.directory;

	/* libdw has already put a relative directory before the files that are in it. */
	if (directory && text_starts_with(place.file, directory) &&
	    place.file[strlen(directory)] == '/')
		directory = NULL;
	while (text_starts_with(place.file, "./"))
		place.file += strlen("./");
	if (*place.file == '/' || !directory || text_equal(directory, "."))
		return xstrdup(place.file);
	return xasprintf("%s/%s", directory, place.file);
}

static void add_ranges(range_list *ranges, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	/* Code that the linker dropped is left at address zero. */
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
		if (start && start < end)
			vec_push(ranges, (struct range){ .start = start, .end = end, .die = *die });
}

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct range *)a)->start, ((const struct range *)b)->start);
}

static int place_address(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const struct range *range = item;

	return address < range->start ? -1 : address >= range->end;
}

static Dwarf_Die *die_at(const range_list *ranges, uint64_t address)
{
	struct range *found = ranges->count ? bsearch(&address, ranges->items, ranges->count,
						      sizeof(*found), place_address)
					    : NULL;

	return found ? &found->die : NULL;
}

static void index_units(struct debug_info *info)
{
	Dwarf_Die die;

	info->units.count = 0;
	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
		add_ranges(&info->units, &die);
		info->is_split |= split_dwarf_is_skeleton(&die);
	}
	vec_sort(&info->units, compare_ranges);
}

struct debug_info *debug_info_open(struct elf_file *file)
{
	if (!elf_file_has_debug_info(file))
		return NULL;
	struct debug_info *info = xzalloc(1, sizeof(*info));

	info->file = file;
	elf_file_inflate_debug_info(file);
	if (elf_file_has_zstd_sections(file)) {
		info->problem =
			"it is compressed with zstd, which this libelf cannot read; use elfutils 0.189 or later, or give --image a copy made by objcopy --decompress-debug-sections";
		return info;
	}
	info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	index_units(info);
	if (info->is_split) {
		dwarf_end(info->dwarf);
		info->dwarf = split_dwarf_begin(file->path, &info->reopened);
		index_units(info);
	}
	if (!info->dwarf)
		info->problem = "it is damaged; supply a whole copy with --image";
	return info;
}

void debug_info_close(struct debug_info *info)
{
	if (!info)
		return;
	idmap_foreach(slot, &info->ranges_within) {
		vec_free((range_list *)slot->pointer);
		free(slot->pointer);
	}
	idmap_free(&info->ranges_within);
	idmap_free(&info->declarations);
	scopes_free(&info->scopes);
	vec_free(&info->units);
	dwarf_end(info->dwarf);
	elf_end(info->reopened);
	dwarf_end(info->shared_dwarf);
	elf_file_close(info->shared);
	pool_free(&info->pool);
	free(info);
}

bool debug_info_shared_link(struct debug_info *info, const char **path, const char **build_id)
{
	const void *id;
	ssize_t size =
		info && info->dwarf ? dwelf_dwarf_gnu_debugaltlink(info->dwarf, path, &id) : 0;

	if (size <= 0)
		return false;
	*build_id = text_hex(id, size, &info->pool);
	return true;
}

void debug_info_share(struct debug_info *info, struct elf_file *shared)
{
	const char *path, *build_id;

	info->shared = shared;
	if (shared) {
		elf_file_inflate_debug_info(shared);
		info->shared_dwarf = dwarf_begin_elf(shared->elf, DWARF_C_READ, NULL);
	}
	if (info->shared_dwarf && !links_to_shared_file(info->shared_dwarf)) {
		dwarf_setalt(info->dwarf, info->shared_dwarf);
	} else if (debug_info_shared_link(info, &path, &build_id)) {
		info->problem = pool_printf(
			&info->pool,
			"a part of it is in %s, which was not found; supply that with --image or --sysroot",
			path);

		/*
		 * libdw would use what is there unchecked, be it another build's or a FIFO. It can
		 * follow a relative path only from a file that was opened as split.
		 */
		if (*path == '/' ? access(path, F_OK) == 0 : info->is_split)
			info->units.count = 0;
	}
}

void debug_info_list_split_files(struct debug_info *info, const char *place, needed_files *files)
{
	if (!info || !info->is_split || !info->units.count)
		return;
	const char *problem =
		split_dwarf_list(info->dwarf, info->file->path, place, files, &info->pool);

	info->problem = problem ? problem : info->problem;
}

const char *debug_info_problem(const struct debug_info *info)
{
	return info ? info->problem : NULL;
}

struct source_line debug_info_line(struct debug_info *info, uint64_t address)
{
	Dwarf_Die *unit = info ? die_at(&info->units, address) : NULL;
	Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
	struct source_line found = { 0 };

	if (line && dwarf_lineno(line, &found.line) == 0 && found.line > 0) {
		found.file = dwarf_linesrc(line, NULL, NULL);
		found.directory = die_text(unit, DW_AT_comp_dir);
	}
	return found;
}

/* Parents come before their children. A nested function's inlined calls are its own. */
static void index_dies(range_list *ranges, Dwarf_Die *parent, int tag, int depth)
{
	Dwarf_Die die;

	if (depth > DIE_NESTING_MAX || dwarf_child(parent, &die) != 0)
		return;
	do {
		if (dwarf_tag(&die) == tag)
			add_ranges(ranges, &die);
		if (tag == DW_TAG_subprogram || dwarf_tag(&die) != DW_TAG_subprogram)
			index_dies(ranges, &die, tag, depth + 1);
	} while (dwarf_siblingof(&die, &die) == 0);
}

/* The unit itself, unless it is a skeleton whose functions can be found. */
static Dwarf_Die whole_unit(struct debug_info *info, Dwarf_Die *unit)
{
	Dwarf_Die split;

	if (!split_dwarf_is_skeleton(unit))
		return *unit;
	const char *problem = split_dwarf_find(unit, info->file->path, &split, &info->pool);

	if (!problem)
		return split;
	info->problem = problem;
	return *unit;
}

/* A unit's functions, by address, or a function's inlined calls, from the outside in. */
static const range_list *ranges_within(struct debug_info *info, Dwarf_Die *parent, int tag)
{
	struct idmap_slot *slot = idmap_put(&info->ranges_within, die_identity(parent));

	if (!slot->pointer) {
		range_list *ranges = xzalloc(1, sizeof(*ranges));
		Dwarf_Die top = tag == DW_TAG_subprogram ? whole_unit(info, parent) : *parent;

		index_dies(ranges, &top, tag, 0);
		if (tag == DW_TAG_subprogram)
			vec_sort(ranges, compare_ranges);
		slot->pointer = ranges;
	}
	return slot->pointer;
}

static Dwarf_Die *function_at(struct debug_info *info, uint64_t address)
{
	Dwarf_Die *unit = info ? die_at(&info->units, address) : NULL;

	return unit ? die_at(ranges_within(info, unit, DW_TAG_subprogram), address) : NULL;
}

/*
 * A file's number counts in the unit that holds the attribute. dwarf_decl_file() will not serve,
 * since it takes DWARF 5's file 0 for none.
 */
static struct source_line place_of(Dwarf_Die *die, int file_attribute, int line_attribute)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;
	Dwarf_Files *files;
	Dwarf_Half version;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &attribute), &number) != 0 ||
	    !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
	    (!number && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
		return (struct source_line){ 0 };
	const char *file = dwarf_filesrc(files, number, NULL, NULL);

	return (struct source_line){ .file = file,
				     .directory = die_text(&unit, DW_AT_comp_dir),
				     .line = file ? die_number(die, line_attribute) : 0 };
}

static bool is_cplusplus(Dwarf_Die *die)
{
	Dwarf_Die unit;
	int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;

	return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* rustc gives no columns, and mangles a function's closures alike, but does number them here. */
static int column_of(Dwarf_Die *die)
{
	const char *name = die_text(die, DW_AT_name);

	if (name && text_starts_with(name, "{closure#"))
		return 1 + (uint16_t)strtoul(name + strlen("{closure#"), NULL, 10);
	return die_number(die, DW_AT_decl_column);
}

static void qualify(struct debug_info *info, Dwarf_Die *die, struct declaration *declaration)
{
	struct buffer name = { 0 };

	scopes_add_name(&info->scopes, die, &name);
	declaration->name = pool_strdup(&info->pool, buffer_text(&name));
	declaration->lacks_mangling = true;
	buffer_free(&name);
}

/* `code` is a copy of the function. Its unit has a language, which one shared by dwz may lack. */
static const struct declaration *read_declaration(struct debug_info *info, Dwarf_Die *die,
						  Dwarf_Die *code)
{
	const char *mangled = die_mangled_name(die);
	struct declaration found = { .name = mangled ? mangled : die_text(die, DW_AT_name),
				     .is_external = die_flag(die, DW_AT_external) };
	Dwarf_Die placed = *die;

	if (!found.name)
		return NULL;
	if (!mangled && !found.is_external && is_cplusplus(code))
		qualify(info, die, &found);

	/* What the compiler wrote itself, such as a lambda's operator(), is where its class is. */
	if (!dwarf_hasattr_integrate(die, DW_AT_decl_line) && die_flag(die, DW_AT_artificial))
		scopes_find_owner(&info->scopes, die, &placed);
	found.place = place_of(&placed, DW_AT_decl_file, DW_AT_decl_line);
	found.column = column_of(&placed);
	return (const void *)pool_copy(&info->pool, &found, sizeof(found));
}

/* For a subprogram or an inlined call. NULL if it has no name. */
static const struct declaration *declaration_of(struct debug_info *info, Dwarf_Die *code)
{
	Dwarf_Die origin = *code;

	die_follow(code, DW_AT_abstract_origin, &origin);

	struct idmap_slot *slot = idmap_put(&info->declarations, die_identity(&origin));

	if (!slot->pointer)
		slot->pointer = (void *)read_declaration(info, &origin, code);
	return slot->pointer;
}

const struct declaration *debug_info_function(struct debug_info *info, uint64_t address)
{
	Dwarf_Die *function = function_at(info, address);

	return function ? declaration_of(info, function) : NULL;
}

void debug_info_inlined(struct debug_info *info, uint64_t address, inlined_calls *calls)
{
	Dwarf_Die *function = function_at(info, address);

	calls->count = 0;
	if (!function)
		return;
	const range_list *inlined = ranges_within(info, function, DW_TAG_inlined_subroutine);

	vec_foreach(range, inlined) {
		if (place_address(&address, range) != 0)
			continue;
		struct inlined_call call = { .callee = declaration_of(info, &range->die),
					     .called_from = place_of(&range->die, DW_AT_call_file,
								     DW_AT_call_line) };

		if (call.callee)
			vec_push(calls, call);
	}
}
