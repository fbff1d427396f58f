/* Attributes of a DWARF entry, or of those that it completes or is an instance of. */
#pragma once

#include "util/text.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

/* How far to follow entries that hold or refer to each other, as damaged ones may do for ever. */
#define DIE_NESTING_MAX 200

/* These give NULL, 0 or false if there is no such attribute. */
static inline const char *die_text(Dwarf_Die *die, int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static inline int die_number(Dwarf_Die *die, int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
	return number <= INT32_MAX ? (int)number : 0;
}

static inline bool die_flag(Dwarf_Die *die, int name)
{
	Dwarf_Attribute attribute;
	bool flag = false;

	dwarf_formflag(dwarf_attr_integrate(die, name, &attribute), &flag);
	return flag;
}

/* Only the entry's own attribute is followed. `target` may be `die`. */
static inline bool die_follow(Dwarf_Die *die, int name, Dwarf_Die *target)
{
	Dwarf_Attribute attribute;
	Dwarf_Die found;

	if (!dwarf_formref_die(dwarf_attr(die, name, &attribute), &found))
		return false;
	*target = found;
	return true;
}

/* A C function may have a linkage name too, but that is only an alias. */
static inline const char *die_mangled_name(Dwarf_Die *die)
{
	const char *name = die_text(die, DW_AT_linkage_name);

	if (!name)
		name = die_text(die, DW_AT_MIPS_linkage_name);
	return name && (text_starts_with(name, "_Z") || text_starts_with(name, "_R")) ? name : NULL;
}

/* Unlike its offset, this is distinct across the files of split and shared DWARF. */
static inline uintptr_t die_identity(const Dwarf_Die *die)
{
	return (uintptr_t)die->addr;
}

/* No tool gives a shared or split file a link of its own, and libdw would follow one unchecked. */
static inline bool links_to_shared_file(Dwarf *dwarf)
{
	const char *path;
	const void *build_id;

	return dwelf_dwarf_gnu_debugaltlink(dwarf, &path, &build_id) > 0;
}
