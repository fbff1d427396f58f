/* Finds the file on this host that is the image on the target, and its debug file. */
#pragma once

#include "gator-dump/symbols/debuginfod.h"
#include "gator-dump/symbols/image.h"
#include "gator-dump/symbols/symbols.h"

#define JIT_MAP_MAX (512 * MIB)

/* A locator borrows the source, the search and the doubts until it is freed, and owns `given`. */
struct locator {
	const struct event_source *source;
	const struct symbol_search *search;
	const char *folder; /* that holds the capture's files */
	struct doubts *doubts;
	bool debug_info;
	bool same_machine, same_boot;
	VEC(struct elf_file *) given; /* what --image named, where that is ELF */
	needed_files taken;           /* since the last hand-over */
	struct debuginfod debuginfod;
	struct pool pool;
};

void locator_init(struct locator *locator, const struct event_source *source,
		  const struct symbol_search *search, struct doubts *doubts, bool debug_info);
void locator_free(struct locator *locator);

/* Returns NULL if no acceptable file is found. The caller frees the image with elf_image_free(). */
struct elf_image *locator_find_elf(struct locator *locator, const char *target_path);

/* The file with an image's instructions, or NULL. The caller closes it. */
struct elf_file *locator_find_code(struct locator *locator, const char *target_path);

/* Whether nothing is known of the file but its name, so that only --image can supply it. */
bool locator_was_unseen(const struct locator *locator, const char *target_path);

/* NULL if none was recorded. */
const char *locator_recorded_build_id(const struct locator *locator, const char *target_path);

/* Whether the capture lists the image among those that were sampled. */
bool locator_is_described(const struct locator *locator, const char *target_path);

/* In live-map.c, for the map that a runtime here is still writing. Without one, the size is -1. */
int64_t locator_live_map_size(const struct locator *locator, const char *target_path);
bool locator_read_live_map(const struct locator *locator, const char *target_path,
			   struct buffer *text);

/* Reads a JIT runtime's map into `text`. */
bool locator_read_jit_map(struct locator *locator, const char *target_path, struct buffer *text);

/* Reads the kernel's symbols, for a capture that has none of its own. */
void locator_read_kallsyms(struct locator *locator, struct buffer *text);

/* The path at which a pack would hold a file; see packed_place(). */
const char *locator_packed(struct locator *locator, enum file_kind kind, const char *key);

/* Notes that the file at `path` is used, as the one that a pack knows by `key`. */
void locator_take(struct locator *locator, enum file_kind kind, const char *key, const char *path);

/* The files that were taken since the last call. The caller frees the list. */
needed_files locator_hand_over(struct locator *locator);

/* A message with the capture's files named as the user knows them. */
const char *locator_restate(struct locator *locator, const char *text);
