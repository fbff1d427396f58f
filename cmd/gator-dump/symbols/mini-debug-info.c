#include "gator-dump/symbols/mini-debug-info.h"

#include "util/debug.h"

#include <lzma.h>

#define INFLATED_MAX (256 * MIB)
#define STEP         (64 * KIB)

static bool inflate_xz(const Elf_Data *data, struct buffer *out)
{
	lzma_stream stream = { .next_in = data->d_buf, .avail_in = data->d_size };
	lzma_ret result = lzma_stream_decoder(&stream, INFLATED_MAX, 0);

	while (result == LZMA_OK && out->size < INFLATED_MAX) {
		stream.next_out = (uint8_t *)buffer_reserve(out, STEP);
		stream.avail_out = STEP;
		result = lzma_code(&stream, LZMA_FINISH);
		out->size += STEP - stream.avail_out;
	}
	lzma_end(&stream);
	return result == LZMA_STREAM_END;
}

struct elf_file *mini_debug_info_open(const struct elf_file *file, struct buffer *bytes)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_file_section(file, ".gnu_debugdata", &header);

	if (!data)
		return NULL;
	if (inflate_xz(data, bytes))
		return elf_file_from_memory(bytes->data, bytes->size, file->path);
	debug_trace("refused the .gnu_debugdata of %s: it does not decompress", file->path);
	buffer_free(bytes);
	return NULL;
}
