/* The files that an image is read from, for a pack. */
#include "gator-dump/symbols/symbols-internal.h"

static const char *list_elf(struct symbols *symbols, const struct image *image, needed_files *files)
{
	const struct elf_image *elf = image->elf;

	/* The code was taken first, and then its debug file. */
	const struct needed_file *with_dwarf = &image->files.items[elf->debug ? 1 : 0];

	debug_info_list_split_files(elf->debug_info, with_dwarf->place, files);
	if (debug_info_problem(elf->debug_info))
		return "lacks some of its debug information";
	if (elf->debug || elf_file_has_debug_info(elf->code) ||
	    *symbols_path(symbols, image - symbols->images.items) != '/')
		return NULL;
	return "has no debug information, and no debug file was found";
}

const char *symbols_list_files(struct symbols *symbols, uint32_t index, needed_files *files)
{
	const struct image *image = symbols_image(symbols, index);

	/* Any file can be read as a list of symbols, but one that names nothing is not needed. */
	if (!image->elf && !image->listed.count)
		return *symbols_path(symbols, index) == '/' ? "was not found" : NULL;
	vec_foreach(file, &image->files)
		vec_push(files, *file);
	return image->elf ? list_elf(symbols, image, files) : NULL;
}
