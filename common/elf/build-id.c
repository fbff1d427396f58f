#include "elf/build-id.h"

#include "util/file.h"
#include "util/text.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

#define NOTES_MAX    4096
#define SEGMENTS_MAX 64

static const char *find_in_notes(int fd, const Elf64_Phdr *segment, struct pool *pool)
{
	uint8_t notes[NOTES_MAX];
	ssize_t size =
		pread(fd, notes, MIN(segment->p_filesz, sizeof(notes)), (off_t)segment->p_offset);
	uint64_t slack = segment->p_align == 8 ? 7 : 3;
	Elf32_Nhdr note;

	for (uint64_t at = 0; size > 0 && at + sizeof(note) <= (uint64_t)size;) {
		memcpy(&note, notes + at, sizeof(note));
		uint64_t name = at + sizeof(note), id = (name + note.n_namesz + slack) & ~slack;

		at = (id + note.n_descsz + slack) & ~slack;
		if (id + note.n_descsz > (uint64_t)size || note.n_type != NT_GNU_BUILD_ID ||
		    note.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    memcmp(notes + name, ELF_NOTE_GNU, note.n_namesz) != 0)
			continue;
		struct buffer digits = { 0 };

		text_add_hex(&digits, notes + id, note.n_descsz);
		const char *found = pool_strdup(pool, buffer_text(&digits));

		buffer_free(&digits);
		return found;
	}
	return NULL;
}

union elf_header {
	Elf32_Ehdr narrow;
	Elf64_Ehdr wide;
};

/* A 64-bit kernel runs 32-bit programs too, so both classes are read, into the wider form. */
static bool read_segment(int fd, const union elf_header *header, size_t i, Elf64_Phdr *segment)
{
	Elf32_Phdr narrow;

	if (header->wide.e_ident[EI_CLASS] == ELFCLASS64)
		return i < header->wide.e_phnum &&
		       pread(fd, segment, sizeof(*segment),
			     (off_t)(header->wide.e_phoff + i * sizeof(*segment))) ==
			       sizeof(*segment);
	if (i >= header->narrow.e_phnum ||
	    pread(fd, &narrow, sizeof(narrow),
		  (off_t)(header->narrow.e_phoff + i * sizeof(narrow))) != sizeof(narrow))
		return false;
	*segment = (Elf64_Phdr){ .p_type = narrow.p_type,
				 .p_offset = narrow.p_offset,
				 .p_filesz = narrow.p_filesz,
				 .p_align = narrow.p_align };
	return true;
}

const char *build_id_of(const char *path, struct pool *pool)
{
	int fd = file_open_regular(AT_FDCWD, path);
	const char *found = NULL;
	union elf_header header;
	Elf64_Phdr segment;

	if (fd >= 0 && read(fd, &header, sizeof(header)) == sizeof(header) &&
	    memcmp(header.wide.e_ident, ELFMAG, SELFMAG) == 0)
		for (size_t i = 0;
		     !found && i < SEGMENTS_MAX && read_segment(fd, &header, i, &segment); i++)
			if (segment.p_type == PT_NOTE)
				found = find_in_notes(fd, &segment, pool);
	file_close(&fd);
	return found;
}
