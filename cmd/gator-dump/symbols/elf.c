#include "gator-dump/symbols/elf.h"

#include "gator-dump/symbols/debug-info.h"
#include "util/file.h"
#include "util/text.h"

#include <elfutils/libdwelf.h>
#include <stdio.h>

struct elf_file *elf_file_open(const char *path)
{
	int fd = file_open_regular(AT_FDCWD, path);
	const void *id;

	elf_version(EV_CURRENT);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);

	/* Once it is mapped the descriptor can go, and a capture may name thousands of files. */
	bool usable = elf && elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0;

	file_close(&fd);
	if (!usable) {
		elf_end(elf);
		return NULL;
	}
	struct elf_file *file = xzalloc(1, sizeof(*file));
	ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	file->path = xstrdup(path);
	file->elf = elf;
	for (ssize_t i = 0; i < size && 2 * (size_t)i + 2 < sizeof(file->build_id); i++)
		snprintf(file->build_id + 2 * i, 3, "%02x", ((const uint8_t *)id)[i]);
	return file;
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	free(file->path);
	free(file);
}

bool elf_file_has_code(const struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
			return header.sh_type != SHT_NOBITS;
	return true;
}

bool elf_file_has_debug_info(const struct elf_file *file)
{
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) < 0)
		return false;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const char *name = gelf_getshdr(section, &header)
					   ? elf_strptr(file->elf, names, header.sh_name)
					   : NULL;

		if (name && text_ends_with(name, "debug_info"))
			return true;
	}
	return false;
}

/* Of several names for one function, people know the public one without underscores. */
static int rank_of(const GElf_Sym *entry, const char *name)
{
	return 64 * (entry->st_size > 0) + 16 * (GELF_ST_BIND(entry->st_info) != STB_LOCAL) +
	       8 * !strchr(name, '@') - (int)MIN(strspn(name, "_"), 7U);
}

static void add_symbol(struct elf_image *image, Elf *elf, const GElf_Sym *entry, const char *name)
{
	int type = GELF_ST_TYPE(entry->st_info);
	struct symbol symbol = { .address = entry->st_value,
				 .size = entry->st_size,
				 .name = name,
				 .rank = rank_of(entry, name) };
	GElf_Shdr section;

	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
	    entry->st_shndx == SHN_UNDEF ||
	    !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR))
		return;
	if (image->machine == EM_ARM) {
		symbol.thumb = symbol.address & 1;
		symbol.address &= ~UINT64_C(1);
	}
	if (!symbol.size) {
		symbol.unsized = true;
		symbol.size = section.sh_addr + section.sh_size - symbol.address;
	}
	vec_push(*name == '$' ? &image->regions : &image->functions, symbol);
}

static void read_symbols(struct elf_image *image, Elf *elf)
{
	GElf_Shdr header;
	GElf_Sym entry;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;
		Elf_Data *data = elf_getdata(section, NULL);

		for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
			const char *name = elf_strptr(elf, header.sh_link, entry.st_name);

			if (name && *name)
				add_symbol(image, elf, &entry, name);
		}
	}
}

struct elf_image *elf_image_new(struct elf_file *code, struct elf_file *debug, bool use_debug_info)
{
	struct elf_image *image = xzalloc(1, sizeof(*image));
	GElf_Ehdr header;
	GElf_Phdr segment;

	image->code = code;
	image->debug = debug;
	image->machine = gelf_getehdr(code->elf, &header) ? header.e_machine : EM_NONE;
	for (int i = 0; gelf_getphdr(code->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			vec_push(&image->segments, segment);
	read_symbols(image, code->elf);
	if (debug)
		read_symbols(image, debug->elf);
	symbol_table_sort(&image->functions);
	symbol_table_sort(&image->regions);
	if (use_debug_info)
		image->debug_info = debug_info_open((debug ? debug : code)->elf);
	return image;
}

void elf_image_free(struct elf_image *image)
{
	if (!image)
		return;
	debug_info_close(image->debug_info);
	vec_free(&image->segments);
	vec_free(&image->functions);
	vec_free(&image->regions);
	elf_file_close(image->code);
	elf_file_close(image->debug);
	free(image);
}

bool elf_image_address(const struct elf_image *image, uint64_t offset, uint64_t *address)
{
	vec_foreach(segment, &image->segments) {
		if (offset >= segment->p_offset && offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

bool elf_image_offset(const struct elf_image *image, uint64_t address, uint64_t *offset)
{
	vec_foreach(segment, &image->segments) {
		if (address >= segment->p_vaddr && address - segment->p_vaddr < segment->p_filesz) {
			*offset = address - segment->p_vaddr + segment->p_offset;
			return true;
		}
	}
	return false;
}

struct slice elf_image_bytes(const struct elf_image *image, uint64_t address, uint64_t size)
{
	size_t file_size = 0;
	const char *file = elf_rawfile(image->code->elf, &file_size);

	vec_foreach(segment, &image->segments) {
		uint64_t inside = address - segment->p_vaddr, offset = segment->p_offset + inside;

		if (file && address >= segment->p_vaddr && inside < segment->p_filesz &&
		    offset < file_size)
			return (struct slice){ .data = file + offset,
					       .size = MIN(size, MIN(segment->p_filesz - inside,
								     file_size - offset)) };
	}
	return (struct slice){ 0 };
}
