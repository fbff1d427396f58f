#include "elf/identity.h"

#include "util/text.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

#define NOTES_MAX    4096
#define SEGMENTS_MAX 64

/* A large program is judged by this many evenly spaced blocks, so as not to hold up a recording. */
#define BLOCKS_MAX 256
#define BLOCK_SIZE 4096

/* 64-bit FNV-1a */
#define CHECKSUM_START UINT64_C(0xcbf29ce484222325)
#define CHECKSUM_PRIME UINT64_C(0x100000001b3)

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
		return text_hex(notes + id, note.n_descsz, pool);
	}
	return NULL;
}

const char *elf_notes_build_id(int fd, struct pool *pool)
{
	return find_in_notes(fd, &(Elf64_Phdr){ .p_filesz = NOTES_MAX }, pool);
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
				 .p_flags = narrow.p_flags,
				 .p_offset = narrow.p_offset,
				 .p_vaddr = narrow.p_vaddr,
				 .p_filesz = narrow.p_filesz,
				 .p_align = narrow.p_align };
	return true;
}

static bool read_header(int fd, union elf_header *header)
{
	return pread(fd, header, sizeof(*header), 0) == sizeof(*header) &&
	       memcmp(header->wide.e_ident, ELFMAG, SELFMAG) == 0;
}

bool elf_has_magic(int fd)
{
	union elf_header header;

	return read_header(fd, &header);
}

uint64_t elf_entry_offset(int fd)
{
	union elf_header header;
	Elf64_Phdr segment;

	if (!read_header(fd, &header))
		return 0;
	uint64_t entry = header.wide.e_ident[EI_CLASS] == ELFCLASS64 ? header.wide.e_entry
								     : header.narrow.e_entry;

	for (size_t i = 0; i < SEGMENTS_MAX && read_segment(fd, &header, i, &segment); i++)
		if (segment.p_type == PT_LOAD && entry - segment.p_vaddr < segment.p_filesz)
			return entry - segment.p_vaddr + segment.p_offset;
	return 0;
}

const char *elf_build_id(int fd, struct pool *pool)
{
	const char *found = NULL;
	union elf_header header;
	Elf64_Phdr segment;

	if (!read_header(fd, &header))
		return NULL;
	for (size_t i = 0; !found && i < SEGMENTS_MAX && read_segment(fd, &header, i, &segment);
	     i++)
		if (segment.p_type == PT_NOTE)
			found = find_in_notes(fd, &segment, pool);
	return found;
}

static uint64_t add_to_checksum(uint64_t checksum, int fd, uint64_t start, uint64_t end)
{
	uint64_t step = MAX((end - start) / BLOCKS_MAX, BLOCK_SIZE);
	uint8_t block[BLOCK_SIZE];

	checksum = (checksum ^ (end - start)) * CHECKSUM_PRIME;
	for (uint64_t at = start; at < end; at += step) {
		ssize_t size = pread(fd, block, MIN(end - at, sizeof(block)), (off_t)at);

		for (ssize_t i = 0; i < size; i++)
			checksum = (checksum ^ block[i]) * CHECKSUM_PRIME;
	}
	return checksum;
}

const char *elf_code_checksum(int fd, struct pool *pool)
{
	uint64_t checksum = CHECKSUM_START;
	union elf_header header;
	Elf64_Phdr segment;

	if (!read_header(fd, &header))
		return NULL;
	for (size_t i = 0; i < SEGMENTS_MAX && read_segment(fd, &header, i, &segment); i++) {
		/* The file's header may be in the segment, and it says where the sections are. */
		uint64_t start = MAX(segment.p_offset, sizeof(header));
		uint64_t end = segment.p_offset + segment.p_filesz;

		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) && start < end &&
		    end <= INT64_MAX)
			checksum = add_to_checksum(checksum, fd, start, end);
	}
	return pool_printf(pool, "%016" PRIx64, checksum);
}
