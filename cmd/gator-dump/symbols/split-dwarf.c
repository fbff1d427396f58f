#include "gator-dump/symbols/split-dwarf.h"

#include "elf/identity.h"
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

Dwarf *split_dwarf_begin(const char *path, Elf **elf)
{
	int fd = file_open_regular(AT_FDCWD, path);

	*elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);

	Dwarf *dwarf = *elf ? dwarf_begin_elf(*elf, DWARF_C_READ, NULL) : NULL;

	if (dwarf && elf_cntl(*elf, ELF_C_FDREAD) != 0) {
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

/* Where the rest of a skeleton may be. */
struct whereabouts {
	uint64_t id;
	const char *name;  /* as the skeleton has it */
	const char *alias; /* its name in a pack */
	const char *package, *packed, *beside, *built;
};

/*
 * libdw goes only by the skeleton's name for its file, which may be absolute, or the same as
 * another's. So in a pack the file lies beside the skeleton's, named by as many digits of its id as
 * will fit in the place of that name.
 */
static struct whereabouts whereabouts_of(Dwarf_Die *skeleton, const char *path, struct pool *pool)
{
	const char *name = die_text(skeleton, DW_AT_dwo_name);
	const char *directory = die_text(skeleton, DW_AT_comp_dir);
	char *resolved = realpath(path, NULL);
	struct whereabouts where = { 0 };

	if (!name)
		name = die_text(skeleton, DW_AT_GNU_dwo_name);
	where.name = name ? name : "";
	path = resolved ? resolved : path;
	dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &where.id, NULL, NULL);
	where.alias = pool_printf(pool, "%.*s", (int)strnlen(where.name, 2 * sizeof(where.id)),
				  pool_printf(pool, "%016" PRIx64, where.id));
	where.package = pool_printf(pool, "%s.dwp", path);
	where.packed = relative_to(path, where.alias, pool);
	where.beside = where.built = relative_to(path, where.name, pool);
	if (directory && *where.name != '/')
		where.built =
			relative_to(path, pool_printf(pool, "%s/%s", directory, where.name), pool);
	free(resolved);
	return where;
}

static bool holds_unit(const char *path, uint64_t wanted)
{
	Elf *elf;
	Dwarf *dwarf = split_dwarf_begin(path, &elf);
	bool holds = false;
	uint64_t id;
	uint8_t type;

	for (Dwarf_CU *unit = NULL;
	     !holds && dwarf_get_units(dwarf, unit, &unit, NULL, &type, NULL, NULL) == 0;)
		holds = type == DW_UT_split_compile &&
			dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL) == 0 &&
			id == wanted;
	dwarf_end(dwarf);
	elf_end(elf);
	return holds;
}

/* The name is in a private mapping of the file, and libdw reads it only during this call. */
static int load_by_alias(Dwarf_Die *skeleton, const struct whereabouts *where, Dwarf_Die *unit)
{
	char *name = (char *)where->name, *original = xstrdup(name);
	size_t size = strlen(where->alias) + 1;

	memcpy(name, where->alias, size);

	int result = dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, unit, NULL, NULL, NULL);

	memcpy(name, original, size);
	free(original);
	return result;
}

static int load(Dwarf_Die *skeleton, const struct whereabouts *where, Dwarf_Die *unit)
{
	/* libdw opens these with no precautions, and would wait on a FIFO. */
	if (is_special_file(where->package))
		return -1;
	if (holds_unit(where->packed, where->id))
		return load_by_alias(skeleton, where, unit);
	if (is_special_file(where->beside) || is_special_file(where->built))
		return -1;
	return dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, unit, NULL, NULL, NULL);
}

const char *split_dwarf_find(Dwarf_Die *skeleton, const char *path, Dwarf_Die *unit,
			     struct pool *pool)
{
	struct whereabouts where = whereabouts_of(skeleton, path, pool);

	if (load(skeleton, &where, unit) != 0 || !unit->addr ||
	    links_to_shared_file(dwarf_cu_getdwarf(unit->cu)))
		return explain(where.built, where.package, pool);
	return NULL;
}

static const char *find_object(const struct whereabouts *where)
{
	const char *const paths[] = { where->packed, where->beside, where->built };

	array_foreach(path, paths)
		if (holds_unit(*path, where->id))
			return *path;
	return NULL;
}

static bool is_elf(const char *path)
{
	int fd = file_open_regular(AT_FDCWD, path);
	bool is = fd >= 0 && elf_has_magic(fd);

	file_close(&fd);
	return is;
}

const char *split_dwarf_list(Dwarf *dwarf, const char *path, const char *place, needed_files *files,
			     struct pool *pool)
{
	struct whereabouts where = { 0 };
	const char *missing = NULL;
	Dwarf_Die die;

	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
		if (!split_dwarf_is_skeleton(&die))
			continue;
		where = whereabouts_of(&die, path, pool);

		struct needed_file object = { .kind = FILE_DEBUG,
					      .path = find_object(&where),
					      .place = relative_to(place, where.alias, pool) };

		if (object.path)
			vec_push(files, object);
		else
			missing = where.built;
	}
	if (!where.package)
		return NULL;
	if (!is_elf(where.package))
		return missing ? explain(missing, where.package, pool) : NULL;

	/* The reader's libdw may know packages, even if this one does not. */
	vec_push(files, (struct needed_file){ .kind = FILE_DEBUG,
					      .path = where.package,
					      .place = pool_printf(pool, "%s.dwp", place) });
	return NULL;
}
