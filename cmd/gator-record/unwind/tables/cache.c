/* Opens each sampled file on first need, and keeps the rule for each place in it. */
#include "gator-record/unwind/tables.h"
#include "gator-record/unwind/tables/formats.h"
#include "util/file.h"
#include "util/idmap.h"
#include "util/text.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>

struct image {
	bool tried, tried_debug_frame;
	int fd; /* kept to learn whether the file has changed */
	struct stat status;
	struct buffer vdso;
	struct elf_file *file, *debug_file;
	Dwarf_CFI *eh_frame;
	Dwarf *dwarf;
	struct idmap rules; /* by offset in the file; NULL where there is none */
};

struct tables {
	const struct intern *paths;
	VEC(struct image) images;
	struct intern rules; /* few are distinct */
};

struct tables *tables_new(const struct intern *images)
{
	struct tables *tables = xzalloc(1, sizeof(*tables));

	tables->paths = images;
	return tables;
}

static void image_close(struct image *image)
{
	if (!image->tried)
		return;
	dwarf_end(image->dwarf);
	dwarf_cfi_end(image->eh_frame);
	elf_file_close(image->file);
	elf_file_close(image->debug_file);
	file_close(&image->fd);
	buffer_free(&image->vdso);
	idmap_free(&image->rules);
	*image = (struct image){ 0 };
}

void tables_free(struct tables *tables)
{
	if (!tables)
		return;
	vec_foreach(image, &tables->images)
		image_close(image);
	vec_free(&tables->images);
	intern_free(&tables->rules);
	free(tables);
}

/* A process of our word size has the vDSO that we have, and its section headers come last. */
static struct elf_file *open_vdso(struct buffer *copy)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);

	if (!header)
		return NULL;
	buffer_add(copy, header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
	return elf_file_from_memory(copy->data, copy->size, "[vdso]");
}

static void image_open(struct image *image, const char *path)
{
	image->tried = true;
	image->fd = *path == '/' ? file_open_regular(AT_FDCWD, path) : -1;
	if (image->fd >= 0 && fstat(image->fd, &image->status) == 0)
		image->file = elf_file_from_fd(image->fd, path);
	else if (text_equal(path, "[vdso]"))
		image->file = open_vdso(&image->vdso);
	if (image->file)
		image->eh_frame = dwarf_getcfi_elf(image->file->elf);
}

/* Reading the mapping of a file that has since been cut short would end the recorder. */
static bool has_changed(const struct image *image)
{
	struct stat now;

	return image->tried && image->fd >= 0 && fstat(image->fd, &now) == 0 &&
	       (now.st_size != image->status.st_size || now.st_ctime != image->status.st_ctime);
}

/* A distribution's debug package has the .debug_frame that was stripped from its library. */
static void open_debug_file(struct image *image)
{
	char *path = elf_file_debug_path(image->file, "");

	image->debug_file = path ? elf_file_open(path) : NULL;
	if (image->debug_file)
		image->dwarf = dwarf_begin_elf(image->debug_file->elf, DWARF_C_READ, NULL);
	free(path);
}

static Dwarf_CFI *debug_frame(struct image *image, const struct architecture *architecture)
{
	if (!image->tried_debug_frame) {
		image->dwarf = dwarf_begin_elf(image->file->elf, DWARF_C_READ, NULL);

		/* Elsewhere .eh_frame is the rule, and a debug file is slow to decompress. */
		if (!image->dwarf && architecture->elf_machine == EM_ARM)
			open_debug_file(image);
	}
	image->tried_debug_frame = true;
	return image->dwarf ? dwarf_getcfi(image->dwarf) : NULL;
}

/* .ARM.exidx comes last, since it is wrong inside a prologue or an epilogue. */
static bool look_up(struct image *image, const struct architecture *architecture, uint64_t offset,
		    struct rule *rule)
{
	uint64_t address;

	return image->file->machine == architecture->elf_machine &&
	       elf_file_address(image->file, offset, &address) &&
	       (cfi_rule(image->eh_frame, architecture, address, rule) ||
		cfi_rule(debug_frame(image, architecture), architecture, address, rule) ||
		(architecture->elf_machine == EM_ARM && exidx_rule(image->file, address, rule)) ||
		(architecture->elf_machine == EM_AARCH64 &&
		 sigreturn_rule(image->file, address, rule)));
}

const struct rule *tables_find(struct tables *tables, const struct architecture *architecture,
			       const struct mapping *mapping, uint64_t address)
{
	struct image *image = vec_at(&tables->images, mapping->image);
	uint64_t offset = mapping_locate(mapping, address).offset;
	const struct idmap_slot *known = idmap_find(&image->rules, offset);
	struct rule rule;

	if (known)
		return known->pointer;
	if (has_changed(image))
		image_close(image);
	if (!image->tried)
		image_open(image, intern_get(tables->paths, mapping->image));
	if (!image->file)
		return NULL;
	struct idmap_slot *slot = idmap_put(&image->rules, offset);

	if (look_up(image, architecture, offset, &rule))
		slot->pointer = (void *)intern_get(
			&tables->rules, intern_bytes(&tables->rules, &rule, rule_size(&rule)));
	return slot->pointer;
}
