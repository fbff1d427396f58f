/* The kernel's tracepoints, reached without leaving a mount behind. */
#pragma once

#include "util/buffer.h"

/* Returns a descriptor for the root of tracefs, which the caller closes, or -1 with errno set. */
int tracefs_open(void);

/* Reads the format file of a tracepoint named as "kmem/kmalloc" or "kmem:kmalloc". */
int tracefs_read_format(int tracefs, const char *tracepoint, struct buffer *format);
