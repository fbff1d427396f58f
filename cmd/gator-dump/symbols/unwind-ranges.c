#include "gator-dump/symbols/unwind-ranges.h"

#include "util/slice.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define FORMAT_BITS      0x0f
#define APPLICATION_BITS 0x70

/* What every linker begins .eh_frame_hdr with: version 1, and all its numbers in four bytes. */
#define INDEX_FORMAT     0x3b031b01
#define INDEX_HEAD_SIZE  12
#define INDEX_ENTRY_SIZE 8

#define EXIDX_ENTRY_SIZE  8
#define EXIDX_CANT_UNWIND 1
#define EXIDX_IS_INLINE   0x80000000

/*
 * libdw divides .eh_frame into its entries, but tells only of the row that holds an address, and
 * not where that row's FDE begins. So the two numbers at the head of each FDE are read here.
 */
struct eh_frame {
	const unsigned char *identity; /* the file's e_ident */
	Elf_Data *data;
	uint64_t address;

	/* Of the CIE that was read last, which is nearly always the one that is wanted next. */
	Dwarf_Off cie;
	uint8_t encoding;
	bool is_signal_frame;
};

typedef VEC(struct unwind_range) range_list;

struct unwind_ranges {
	struct eh_frame frame;

	/* The linker's sorted index spares reading the table, which may be many megabytes. */
	struct slice index;
	uint64_t index_address;

	range_list listed; /* those that it does not cover */
};

/* 0 for the formats of variable length, which no linker writes. */
static size_t encoded_size(const struct eh_frame *frame, uint8_t encoding)
{
	switch (encoding & FORMAT_BITS & ~DW_EH_PE_signed) {
	case DW_EH_PE_absptr:
		return frame->identity[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	case DW_EH_PE_udata4:
		return 4;
	case DW_EH_PE_udata8:
		return 8;
	default:
		return 0;
	}
}

/* Each letter after the 'z' says what comes next in the augmentation's data. */
static void read_cie(struct eh_frame *frame, Dwarf_Off offset)
{
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;
	size_t at = 0;

	frame->cie = offset;
	frame->encoding = DW_EH_PE_omit;
	if (dwarf_next_cfi(frame->identity, frame->data, true, offset, &next, &entry) != 0 ||
	    !dwarf_cfi_cie_p(&entry))
		return;
	frame->encoding = DW_EH_PE_absptr;
	frame->is_signal_frame = strchr(entry.cie.augmentation, 'S');
	for (const char *letter = entry.cie.augmentation;
	     *letter && at < entry.cie.augmentation_data_size; letter++) {
		uint8_t encoding = entry.cie.augmentation_data[at];

		if (*letter == 'R')
			frame->encoding = encoding;
		if (*letter == 'P')
			at += encoded_size(frame, encoding);
		at += is_one_of(*letter, "LPR");
	}
}

static bool read_fde(struct eh_frame *frame, const Dwarf_FDE *fde, struct unwind_range *range)
{
	if (fde->CIE_pointer != frame->cie)
		read_cie(frame, fde->CIE_pointer);

	struct slice bytes = slice_between((const char *)fde->start, (const char *)fde->end);
	size_t size = encoded_size(frame, frame->encoding);
	int application = frame->encoding & APPLICATION_BITS;

	if (!size || fde->end < fde->start || (application && application != DW_EH_PE_pcrel))
		return false;
	*range = (struct unwind_range){ .start = elf_number_at(bytes, 0, size),
					.size = elf_number_at(bytes, size, size),
					.kind = frame->is_signal_frame ? RANGE_SIGNAL_RETURN
								       : RANGE_FUNCTION };
	if (size == 4 && (frame->encoding & DW_EH_PE_signed))
		range->start = (int32_t)range->start;
	if (application == DW_EH_PE_pcrel)
		range->start += frame->address + (bytes.data - (const char *)frame->data->d_buf);
	return range->size;
}

/* Returns whether the entry at an offset is a range. `next` is 0 if no entry can follow. */
static bool read_entry(struct eh_frame *frame, Dwarf_Off offset, Dwarf_Off *next,
		       struct unwind_range *range)
{
	Dwarf_CFI_Entry entry;

	if (offset >= frame->data->d_size ||
	    dwarf_next_cfi(frame->identity, frame->data, true, offset, next, &entry) != 0) {
		*next = 0;
		return false;
	}
	return !dwarf_cfi_cie_p(&entry) && read_fde(frame, &entry.fde, range);
}

static void open_eh_frame(struct unwind_ranges *ranges, const struct elf_file *file)
{
	GElf_Shdr header;
	Elf_Data *data = elf_file_section(file, ".eh_frame", &header);
	struct unwind_range range;

	if (!data)
		return;
	ranges->frame =
		(struct eh_frame){ .identity = (const unsigned char *)elf_getident(file->elf, NULL),
				   .data = data,
				   .address = header.sh_addr,
				   .cie = DW_CIE_ID_64 };
	data = elf_file_section(file, ".eh_frame_hdr", &header);

	struct slice index = data ? elf_data_bytes(data) : (struct slice){ 0 };

	if (index.size >= INDEX_HEAD_SIZE && elf_number_at(index, 0, 4) == INDEX_FORMAT) {
		ranges->index = slice_from(index, INDEX_HEAD_SIZE);
		ranges->index.size =
			MIN(ranges->index.size, elf_number_at(index, 8, 4) * INDEX_ENTRY_SIZE);
		ranges->index_address = header.sh_addr;
		return;
	}
	for (Dwarf_Off offset = 0, next;; offset = next) {
		if (read_entry(&ranges->frame, offset, &next, &range))
			vec_push(&ranges->listed, range);
		if (next <= offset)
			break;
	}
}

/* An entry is two addresses, counted from the index's own: a function's, and then its FDE's. */
static uint64_t indexed_address(const struct unwind_ranges *ranges, size_t entry, size_t field)
{
	return ranges->index_address +
	       (int32_t)elf_number_at(ranges->index, entry * INDEX_ENTRY_SIZE + field * 4, 4);
}

static bool find_in_index(struct unwind_ranges *ranges, uint64_t address,
			  struct unwind_range *found)
{
	size_t low = 0, high = ranges->index.size / INDEX_ENTRY_SIZE;
	Dwarf_Off next;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (indexed_address(ranges, middle, 0) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low &&
	       read_entry(&ranges->frame,
			  indexed_address(ranges, low - 1, 1) - ranges->frame.address, &next,
			  found) &&
	       address >= found->start && address - found->start < found->size;
}

/* An entry begins with a signed offset of 31 bits from itself. */
static uint32_t exidx_start(struct slice table, uint64_t address, size_t offset)
{
	uint32_t word = elf_number_at(table, offset, 4);

	return (address + offset + (word & 0x7fffffff) - ((word & 0x40000000) << 1)) & ~1U;
}

/*
 * An entry lasts until the next. The linker drops one that is the same as the one before, which
 * cannot happen to those that point into .ARM.extab. Code that cannot be unwound, which may be all
 * of a C program, has one entry for each stretch of it, and that says nothing about its functions.
 */
static void read_exidx(range_list *ranges, const struct elf_file *file)
{
	GElf_Shdr header;
	Elf_Data *data = elf_file_section(file, ".ARM.exidx", &header);

	if (!data)
		return;
	struct slice table = elf_data_bytes(data);

	for (size_t at = 0; at + 2 * EXIDX_ENTRY_SIZE <= table.size; at += EXIDX_ENTRY_SIZE) {
		uint32_t start = exidx_start(table, header.sh_addr, at);
		uint32_t end = exidx_start(table, header.sh_addr, at + EXIDX_ENTRY_SIZE);
		uint32_t rule = elf_number_at(table, at + 4, 4);

		if (rule != EXIDX_CANT_UNWIND && start < end)
			vec_push(ranges, (struct unwind_range){ .start = start,
								.size = end - start,
								.kind = rule & EXIDX_IS_INLINE
										? RANGE_FUNCTIONS
										: RANGE_FUNCTION });
	}
}

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct unwind_range *)a)->start,
		       ((const struct unwind_range *)b)->start);
}

struct unwind_ranges *unwind_ranges_open(const struct elf_file *file)
{
	struct unwind_ranges *ranges = xzalloc(1, sizeof(*ranges));

	if (elf_file_is_little_endian(file)) {
		open_eh_frame(ranges, file);
		read_exidx(&ranges->listed, file);
		vec_sort(&ranges->listed, compare_ranges);
	}
	return ranges;
}

void unwind_ranges_close(struct unwind_ranges *ranges)
{
	if (ranges)
		vec_free(&ranges->listed);
	free(ranges);
}

static int place_address(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const struct unwind_range *range = item;

	return address < range->start ? -1 : address - range->start >= range->size;
}

bool unwind_ranges_find(struct unwind_ranges *ranges, uint64_t address, struct unwind_range *found)
{
	const struct unwind_range *listed = NULL;

	if (find_in_index(ranges, address, found))
		return true;
	if (ranges->listed.count)
		listed = bsearch(&address, ranges->listed.items, ranges->listed.count,
				 sizeof(*listed), place_address);
	if (listed)
		*found = *listed;
	return listed;
}
