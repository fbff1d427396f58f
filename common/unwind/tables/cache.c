/* Opens each sampled file on first need, and keeps the rule for each place in it. */
#include "unwind/tables.h"
#include "unwind/tables/formats.h"
#include "util/idmap.h"
#include "util/text.h"

struct image {
	bool tried, tried_debug_frame;
	ino_t inode; /* of the copy of the image that `file` maps */
	struct elf_file *file, *debug_file;
	Dwarf_CFI *eh_frame;
	struct go_table go;
	Dwarf *dwarf;
	struct idmap rules; /* by offset in the file; NULL where there is none */
};

struct tables {
	VEC(struct image) images;
	struct intern rules;
};

struct tables *tables_new(void)
{
	return xzalloc(1, sizeof(struct tables));
}

static void image_close(struct image *image)
{
	dwarf_end(image->dwarf);
	dwarf_cfi_end(image->eh_frame);
	elf_file_close(image->file);
	elf_file_close(image->debug_file);
	*image = (struct image){ .rules = image->rules };
}

void tables_forget(struct tables *tables, uint32_t image)
{
	if (!tables || image >= tables->images.count)
		return;
	image_close(&tables->images.items[image]);
	idmap_free(&tables->images.items[image].rules);
}

void tables_free(struct tables *tables)
{
	if (!tables)
		return;
	for (uint32_t image = 0; image < tables->images.count; image++)
		tables_forget(tables, image);
	vec_free(&tables->images);
	intern_free(&tables->rules);
	free(tables);
}

/*
 * libdw overlooks an index that comes after the table, where gold puts it. It then parses every
 * entry, which in a large library takes longer than a ring lasts. Finding no table by name, it goes
 * by the program headers, which lead to the index, and takes both to be in one segment.
 */
static Dwarf_CFI *open_eh_frame(struct elf_file *file)
{
	GElf_Shdr table, index;

	if (elf_file_section(file, ".eh_frame", &table) &&
	    elf_file_section(file, ".eh_frame_hdr", &index) && index.sh_offset > table.sh_offset &&
	    index.sh_addr - index.sh_offset == table.sh_addr - table.sh_offset)
		elf_file_hide_section(file, ".eh_frame");
	return dwarf_getcfi_elf(file->elf);
}

/* Reading the mapping of a file that has since been cut short would end the recorder. */
static bool image_open(struct image *image, const struct code *code, uint32_t number)
{
	struct image_contents contents = code_open(code, number);
	int fd = contents.fd;

	if (fd < 0 || image->inode != contents.inode)
		image_close(image);
	if (fd < 0 || image->tried)
		return image->file != NULL;
	image->tried = true;
	image->inode = contents.inode;
	image->file = elf_file_from_fd(fd, code_image_path(code, number));
	if (!image->file)
		return false;
	image->eh_frame = open_eh_frame(image->file);
	image->go = go_table_find(image->file);
	return true;
}

/* libdw would inflate every debug section, which for a large program takes seconds. */
static Dwarf *open_debug_frame(struct elf_file *file)
{
	bool has_table = false;
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(file->elf, &names) != 0)
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const char *name = gelf_getshdr(section, &header)
					   ? elf_strptr(file->elf, names, header.sh_name)
					   : NULL;

		if (name && text_ends_with(name, "debug_frame")) {
			has_table = true;
		} else if (name && (header.sh_flags & SHF_COMPRESSED)) {
			header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section, &header);
		}
	}
	return has_table ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
}

/* A distribution's debug package has the .debug_frame that was stripped from its library. */
static void open_debug_file(struct image *image)
{
	char *path = elf_file_debug_path(image->file, "");

	image->debug_file = path ? elf_file_open(path) : NULL;
	if (image->debug_file)
		image->dwarf = open_debug_frame(image->debug_file);
	free(path);
}

static Dwarf_CFI *debug_frame(struct image *image, const struct architecture *architecture)
{
	if (image->tried_debug_frame)
		return image->dwarf ? dwarf_getcfi(image->dwarf) : NULL;
	image->tried_debug_frame = true;
	image->dwarf = open_debug_frame(image->file);

	/* Elsewhere .eh_frame is the rule. */
	if (!image->dwarf && architecture->elf_machine == EM_ARM)
		open_debug_file(image);
	return image->dwarf ? dwarf_getcfi(image->dwarf) : NULL;
}

/*
 * Go's .debug_frame is passed over, because it describes the functions that switch stacks as if
 * they did not.
 */
static bool look_up(struct image *image, const struct architecture *architecture, uint64_t offset,
		    struct rule *rule)
{
	struct go_function function;
	uint64_t address;

	if (image->file->machine != architecture->elf_machine ||
	    !elf_file_address(image->file, offset, &address))
		return false;
	if (go_table_look_up(&image->go, address, &function))
		return go_rule(&image->go, &function, architecture, address, rule);
	return cfi_rule(image->eh_frame, architecture, address, rule) ||
	       cfi_rule(debug_frame(image, architecture), architecture, address, rule) ||
	       (architecture->elf_machine == EM_ARM && exidx_rule(image->file, address, rule)) ||
	       (architecture->elf_machine == EM_AARCH64 &&
		sigreturn_rule(image->file, address, rule));
}

const struct rule *tables_find(struct tables *tables, const struct code *code,
			       struct location location)
{
	struct image *image = vec_at(&tables->images, location.image);
	const struct idmap_slot *known = idmap_find(&image->rules, location.offset);
	struct rule rule;

	if (known)
		return known->pointer;
	if (!image_open(image, code, location.image))
		return NULL;
	struct idmap_slot *slot = idmap_put(&image->rules, location.offset);

	if (look_up(image, code->architecture, location.offset, &rule))
		slot->pointer = (void *)rule_keep(&rule, &tables->rules);
	return slot->pointer;
}
