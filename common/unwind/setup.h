/* What an unwinder must be told: how to walk, whose registers it is given, and where the code is.
 */
#pragma once

#include "util/intern.h"

#include <sys/types.h>

enum unwind_method { UNWIND_AUTO, UNWIND_FP, UNWIND_TABLES };

/* A record's size has 16 bits, and the stack shares it with the call chain and the registers. */
#define STACK_SIZE_MAX (60 * KIB)

/* kernel.perf_event_max_stack, unless someone has changed it. */
#define KERNEL_DEPTH_DEFAULT 127

/* An image's contents, lent until the next are asked for or the next mapping is named. */
struct image_contents {
	int fd;      /* -1 if they are out of reach */
	ino_t inode; /* differs once they come from another copy of the image */
};

/* The files behind the images. The context must outlive the unwinder. */
struct image_files {
	const char *(*path)(void *context, uint32_t image);

	/* `tid` is a thread that runs the image. */
	struct image_contents (*open)(void *context, uint32_t image, int32_t tid);
	void *context;
};

struct unwind_setup {
	enum unwind_method method;
	int machine; /* the sampled kernel's, by ELF's number */
	int64_t kernel_depth_max;
	struct image_files files;
	bool is_live; /* the sampled threads are this machine's, and their memory may be read */
};
