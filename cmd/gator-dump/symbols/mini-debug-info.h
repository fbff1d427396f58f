/*
 * Fedora and Android strip an image, but keep its functions' symbols in .gnu_debugdata, which is an
 * ELF file of its own compressed with xz.
 */
#pragma once

#include "elf/file.h"
#include "util/buffer.h"

/* NULL if there is none, or it is damaged. The caller closes the file, and then frees `bytes`. */
struct elf_file *mini_debug_info_open(const struct elf_file *file, struct buffer *bytes);
