/* Machine code as text, for any target on any host. */
#pragma once

#include "gator-dump/symbols/image.h"
#include "util/buffer.h"

/* Decodes one function of an image that outlives it. NULL without its bytes or instruction set. */
struct disassembler *disassembler_open(const struct elf_image *image,
				       const struct symbol *function);
void disassembler_close(struct disassembler *disassembler);

/* Replaces `text` with the next instruction or word of data, and returns its size. 0 at the end. */
size_t disassembler_next(struct disassembler *disassembler, uint64_t *address, struct buffer *text);
