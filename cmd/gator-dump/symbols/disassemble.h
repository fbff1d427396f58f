/* Machine code as text, for any target on any host. */
#pragma once

#include "gator-dump/symbols/image.h"
#include "util/buffer.h"

/*
 * Prepares to decode one function, and borrows it and the image until it is closed. Returns NULL if
 * the image lacks its bytes, or has an instruction set that is not known. `short_names` is for the
 * targets of branches.
 */
struct disassembler *disassembler_open(struct elf_image *image, const struct symbol *function,
				       bool short_names);
void disassembler_close(struct disassembler *disassembler);

/* Replaces `text` with the next instruction or word of data, and returns its size. 0 at the end. */
size_t disassembler_next(struct disassembler *disassembler, uint64_t *address, struct buffer *text);
