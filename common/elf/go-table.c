/* The layouts are those of pcHeader, moduledata and _func in Go's runtime package. */
#include "elf/go-table.h"

#include "util/slice.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

#define FRAME_SIZE_MAX (1 << 30)

/* The header's words, after its first 8 bytes. */
enum {
	HEADER_COUNT,
	HEADER_TEXT = 2,
	HEADER_NAMES,
	HEADER_PROGRAMS = 6,
	HEADER_FUNCTIONS,
	HEADER_WORDS
};

/* Offsets in a function's record. From Go 1.20 on, a line number comes before its kind. */
enum { RECORD_NAME = 4, RECORD_FRAME_PROGRAM = 16, RECORD_KIND = 36 };

enum { FLAG_TOP_FRAME = 1, FLAG_WRITES_SP = 2 };

static struct slice bytes_from(struct slice bytes, uint64_t offset)
{
	return offset < bytes.size ? slice_from(bytes, offset) : (struct slice){ 0 };
}

static bool is_header(struct slice bytes, size_t word)
{
	uint64_t magic = elf_number_at(bytes, 0, 4);

	return (magic == MAGIC_1_18 || magic == MAGIC_1_20) && elf_number_at(bytes, 4, 2) == 0 &&
	       elf_number_at(bytes, 7, 1) == word &&
	       elf_number_at(bytes, 8 + HEADER_NAMES * word, word) >= 8 + HEADER_WORDS * word &&
	       elf_number_at(bytes, 8 + HEADER_FUNCTIONS * word, word) < bytes.size;
}

/* A C linker folds a position-independent program's table into this larger section. */
static uint64_t find_header(const struct elf_file *file, size_t word)
{
	GElf_Shdr section;

	if (!elf_file_section(file, ".gopclntab", &section) &&
	    !elf_file_section(file, ".data.rel.ro.gopclntab", &section) &&
	    !(elf_file_section(file, ".go.buildinfo", &section) &&
	      elf_file_section(file, ".data.rel.ro", &section)))
		return 0;
	struct slice bytes = elf_file_bytes(file, section.sh_addr);

	for (size_t at = 0; at < MIN(bytes.size, section.sh_size); at += word)
		if (is_header(slice_from(bytes, at), word))
			return section.sh_addr + at;
	return 0;
}

/* The loader may be the one to fill in a pointer. */
static uint64_t pointer_at(const struct elf_file *file, uint64_t address, size_t word)
{
	uint64_t pointer = elf_number_at(elf_file_bytes(file, address), 0, word);
	GElf_Shdr header;
	GElf_Rela relocation;

	for (Elf_Scn *section = NULL; !pointer && (section = elf_nextscn(file->elf, section));) {
		Elf_Data *data = gelf_getshdr(section, &header) && header.sh_type == SHT_RELA
					 ? elf_getdata(section, NULL)
					 : NULL;

		for (int i = 0; data && gelf_getrela(data, i, &relocation); i++)
			if (relocation.r_offset == address)
				return relocation.r_addend;
	}
	return pointer;
}

/* From Go 1.26 on, the header leaves this to the module's description. */
static uint64_t find_text(const struct elf_file *file, uint64_t header, size_t word)
{
	const size_t text_in_module = 22;
	GElf_Shdr module;

	if (elf_file_section(file, ".go.module", &module))
		return pointer_at(file, module.sh_addr + text_in_module * word, word);
	return pointer_at(file, header + 8 + HEADER_TEXT * word, word);
}

struct go_table go_table_find(const struct elf_file *file)
{
	size_t word = gelf_getclass(file->elf) == ELFCLASS64 ? 8 : 4;
	uint64_t header = find_header(file, word), words[HEADER_WORDS];

	if (!header)
		return (struct go_table){ 0 };
	struct slice bytes = elf_file_bytes(file, header);

	for (size_t i = 0; i < HEADER_WORDS; i++)
		words[i] = elf_number_at(bytes, 8 + i * word, word);
	struct go_table table = {
		.text = find_text(file, header, word),
		.instruction_size = elf_number_at(bytes, 6, 1),
		.kind_offset = RECORD_KIND + (elf_number_at(bytes, 0, 4) == MAGIC_1_20 ? 4 : 0),
		.names = bytes_from(bytes, words[HEADER_NAMES]),
		.programs = bytes_from(bytes, words[HEADER_PROGRAMS]),
		.functions = bytes_from(bytes, words[HEADER_FUNCTIONS]),
	};

	table.count = table.text ? MIN(words[HEADER_COUNT], table.functions.size / 8) : 0;
	return table;
}

/* The index holds each function's offset in the text and its record's place, and then the end. */
static uint64_t start_of(const struct go_table *table, size_t index)
{
	return table->text + elf_number_at(table->functions, 8 * (uint64_t)index, 4);
}

/* These begin the thread's own stack afresh. The goroutine that they left may run elsewhere. */
static bool starts_scheduler(const char *name)
{
	return text_equal(name, "runtime.mcall") || text_equal(name, "runtime.morestack");
}

bool go_table_function(const struct go_table *table, size_t index, struct go_function *function)
{
	struct slice record = bytes_from(
		table->functions, elf_number_at(table->functions, 8 * (uint64_t)index + 4, 4));
	struct slice name = bytes_from(table->names, elf_number_at(record, RECORD_NAME, 4));
	uint64_t flags = elf_number_at(record, table->kind_offset + 1, 1);

	if (index >= table->count || !record.size || !name.size ||
	    !memchr(name.data, '\0', name.size))
		return false;
	*function = (struct go_function){
		.start = start_of(table, index),
		.end = start_of(table, index + 1),
		.name = name.data,
		.is_outermost = (flags & FLAG_TOP_FRAME) || starts_scheduler(name.data),
		.switches_stack = flags & FLAG_WRITES_SP,
		.frame_program = elf_number_at(record, RECORD_FRAME_PROGRAM, 4)
	};
	return function->start < function->end;
}

bool go_table_look_up(const struct go_table *table, uint64_t address, struct go_function *function)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (start_of(table, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && go_table_function(table, low - 1, function) && address < function->end;
}

static uint32_t take_varint(struct slice *bytes)
{
	uint32_t number = 0;

	for (int shift = 0; shift < 32 && bytes->size; shift += 7) {
		uint8_t byte = *bytes->data;

		*bytes = slice_from(*bytes, 1);
		number |= (uint32_t)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			break;
	}
	return number;
}

/* A program is pairs of a change in the value, in zigzag form, and how long that then holds. */
int32_t go_frame_size(const struct go_table *table, const struct go_function *function,
		      uint64_t address)
{
	struct slice program = bytes_from(table->programs, function->frame_program);
	uint64_t reached = function->start;
	int64_t size = -1;

	while (function->frame_program && program.size) {
		uint32_t change = take_varint(&program);

		if (!change && reached != function->start)
			break;
		size += change & 1 ? -(int64_t)(change >> 1) - 1 : change >> 1;
		reached += (uint64_t)take_varint(&program) * table->instruction_size;
		if (address < reached)
			return size >= 0 && size < FRAME_SIZE_MAX ? (int32_t)size : -1;
	}
	return -1;
}
