#include "gator-dump/symbols/split-dwarf.h"

#include "gator-dump/symbols/die.h"
#include "util/file.h"

#include <elfutils/version.h>
#include <sys/stat.h>
#include <unistd.h>

bool split_dwarf_is_skeleton(Dwarf_Die *unit)
{
	uint8_t type;

	return dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) == 0 &&
	       type == DW_UT_skeleton;
}

Dwarf *split_dwarf_begin(const char *path)
{
	int fd = file_open_regular(AT_FDCWD, path);
	Dwarf *dwarf = fd < 0 ? NULL : dwarf_begin(fd, DWARF_C_READ);

	if (dwarf && elf_cntl(dwarf_getelf(dwarf), ELF_C_FDREAD) != 0) {
		dwarf_end(dwarf);
		dwarf = NULL;
	}
	file_close(&fd);
	return dwarf;
}

/* `name`, taken from the directory that holds `beside` unless it is absolute. */
static const char *relative_to(const char *beside, const char *name, struct pool *pool)
{
	int length = *name == '/' ? 0 : (int)(path_base(beside) - beside);

	return pool_printf(pool, "%.*s%s", length, beside, name);
}

static bool is_special_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static const char *explain(const char *object, const char *package, struct pool *pool)
{
	if (!_ELFUTILS_PREREQ(0, 191) && access(package, F_OK) == 0)
		return pool_printf(
			pool,
			"this libdw cannot read %s; build gator-dump with elfutils 0.191 or later, or put the .dwo files beside it",
			package);
	return pool_printf(
		pool,
		"its split DWARF file %s is missing or from another build; put the .dwo files there or beside the image",
		object);
}

const char *split_dwarf_find(Dwarf_Die *skeleton, const char *path, Dwarf_Die *unit,
			     struct pool *pool)
{
	const char *name = die_text(skeleton, DW_AT_dwo_name);
	const char *directory = die_text(skeleton, DW_AT_comp_dir);
	char *resolved = realpath(path, NULL);

	if (!name)
		name = die_text(skeleton, DW_AT_GNU_dwo_name);
	name = name ? name : "";
	path = pool_strdup(pool, resolved ? resolved : path);
	free(resolved);

	const char *package = pool_printf(pool, "%s.dwp", path);
	const char *beside = relative_to(path, name, pool);
	const char *built = beside;

	if (directory && *name != '/')
		built = relative_to(path, pool_printf(pool, "%s/%s", directory, name), pool);

	/* libdw opens these with no precautions, and would wait on a FIFO. */
	if (is_special_file(package) || is_special_file(beside) || is_special_file(built) ||
	    dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, unit, NULL, NULL, NULL) != 0 ||
	    !unit->addr || links_to_shared_file(dwarf_cu_getdwarf(unit->cu)))
		return explain(built, package, pool);
	return NULL;
}
