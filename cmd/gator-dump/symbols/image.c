#include "gator-dump/symbols/image.h"

#include "gator-dump/symbols/debug-info.h"
#include "util/text.h"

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
	if (image->code->machine == EM_ARM) {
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

	image->code = code;
	image->debug = debug;
	read_symbols(image, code->elf);
	if (debug)
		read_symbols(image, debug->elf);
	symbol_table_finish(&image->functions);
	symbol_table_finish(&image->regions);
	if (use_debug_info)
		image->debug_info = debug_info_open(debug ? debug : code);
	return image;
}

void elf_image_free(struct elf_image *image)
{
	if (!image)
		return;
	debug_info_close(image->debug_info);
	vec_free(&image->functions);
	vec_free(&image->regions);
	elf_file_close(image->code);
	elf_file_close(image->debug);
	free(image);
}
