#include "gator-dump/symbols/debug-info.h"

#include "util/idmap.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <sys/stat.h>

#define NESTING_MAX 200

struct range {
	uint64_t start, end;
	Dwarf_Die die;
};

typedef VEC(struct range) range_list;

/* Indexed here, since clang writes no .debug_aranges and libdw searches a unit from its top. */
struct debug_info {
	Dwarf *dwarf;
	range_list units;
	struct idmap ranges_within; /* range lists by a DIE's offset, made on first need */
};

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

/* libdw opens the file that dwz's link names with no precautions, and would wait on a FIFO. */
static bool links_to_special_file(Dwarf *dwarf)
{
	const char *path;
	const void *id;
	struct stat status;

	return dwelf_dwarf_gnu_debugaltlink(dwarf, &path, &id) > 0 && stat(path, &status) == 0 &&
	       !S_ISREG(status.st_mode);
}

struct debug_info *debug_info_open(struct elf_file *file)
{
	elf_file_inflate_debug_info(file);

	Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	Dwarf_Die die;

	if (!dwarf || links_to_special_file(dwarf)) {
		dwarf_end(dwarf);
		return NULL;
	}
	struct debug_info *info = xzalloc(1, sizeof(*info));

	info->dwarf = dwarf;
	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
		add_ranges(&info->units, &die);
	vec_sort(&info->units, compare_ranges);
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
	vec_free(&info->units);
	dwarf_end(info->dwarf);
	free(info);
}

static const char *text_of(Dwarf_Die *die, int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

struct source_line debug_info_line(struct debug_info *info, uint64_t address)
{
	Dwarf_Die *unit = info ? die_at(&info->units, address) : NULL;
	Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
	struct source_line found = { 0 };

	if (line && dwarf_lineno(line, &found.line) == 0 && found.line > 0) {
		found.file = dwarf_linesrc(line, NULL, NULL);
		found.directory = text_of(unit, DW_AT_comp_dir);
	}
	return found;
}

/* Parents come before their children. A nested function's inlined calls are its own. */
static void index_dies(range_list *ranges, Dwarf_Die *parent, int tag, int depth)
{
	Dwarf_Die die;

	if (depth > NESTING_MAX || dwarf_child(parent, &die) != 0)
		return;
	do {
		if (dwarf_tag(&die) == tag)
			add_ranges(ranges, &die);
		if (tag == DW_TAG_subprogram || dwarf_tag(&die) != DW_TAG_subprogram)
			index_dies(ranges, &die, tag, depth + 1);
	} while (dwarf_siblingof(&die, &die) == 0);
}

/* A unit's functions, by address, or a function's inlined calls, from the outside in. */
static const range_list *ranges_within(struct debug_info *info, Dwarf_Die *parent, int tag)
{
	struct idmap_slot *slot = idmap_put(&info->ranges_within, dwarf_dieoffset(parent));

	if (!slot->pointer) {
		range_list *ranges = xzalloc(1, sizeof(*ranges));

		index_dies(ranges, parent, tag, 0);
		if (tag == DW_TAG_subprogram)
			vec_sort(ranges, compare_ranges);
		slot->pointer = ranges;
	}
	return slot->pointer;
}

static struct inlined_call describe_call(Dwarf_Die *unit, Dwarf_Die *call)
{
	const char *mangled = text_of(call, DW_AT_linkage_name);
	struct inlined_call found = {
		.name = mangled && mangled[0] == '_' && (mangled[1] == 'Z' || mangled[1] == 'R')
				? mangled
				: text_of(call, DW_AT_name)
	};
	Dwarf_Files *files;

	if (dwarf_getsrcfiles(unit, &files, NULL) == 0)
		found.called_from = (struct source_line){
			.file = dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, NULL),
			.directory = text_of(unit, DW_AT_comp_dir),
			.line = (int)number_of(call, DW_AT_call_line)
		};
	return found;
}

void debug_info_inlined(struct debug_info *info, uint64_t address, inlined_calls *calls)
{
	Dwarf_Die *unit = info ? die_at(&info->units, address) : NULL;
	Dwarf_Die *function =
		unit ? die_at(ranges_within(info, unit, DW_TAG_subprogram), address) : NULL;

	calls->count = 0;
	if (!function)
		return;
	const range_list *inlined = ranges_within(info, function, DW_TAG_inlined_subroutine);

	vec_foreach(range, inlined) {
		if (place_address(&address, range) != 0)
			continue;
		struct inlined_call call = describe_call(unit, &range->die);

		if (call.name)
			vec_push(calls, call);
	}
}
