#include "gator-record/unwind/code.h"

#include "util/file.h"

#include <elf.h>
#include <unistd.h>

#define WORDS_BEFORE (CODE_WINDOW / 4)
#define WORDS_AFTER  3

/* The most instructions from saving the link register to setting the frame pointer. */
#define PROLOGUE_MAX 8

struct pattern {
	uint32_t mask, bits;
};

/* A list ends with an empty mask. */
struct prologue {
	struct pattern sets_fp[4], saves_lr[3];
};

static const struct prologue arm_prologue = {
	/* add fp, sp, #n; mov fp, sp; sub fp, ip, #n */
	.sets_fp = { { .mask = 0xfffff000, .bits = 0xe28db000 },
		     { .mask = 0xffffffff, .bits = 0xe1a0b00d },
		     { .mask = 0xfffff000, .bits = 0xe24cb000 } },
	/* push {..., lr}; push {lr} */
	.saves_lr = { { .mask = 0xffff4000, .bits = 0xe92d4000 },
		      { .mask = 0xffffffff, .bits = 0xe52de004 } },
};

static const struct prologue aarch64_prologue = {
	/* add x29, sp, #n */
	.sets_fp = { { .mask = 0xffc003ff, .bits = 0x910003fd } },
	/* stp xn, x30, [sp...]; str x30, [sp...] */
	.saves_lr = { { .mask = 0xfe407fe0, .bits = 0xa8007be0 },
		      { .mask = 0xfec003ff, .bits = 0xf80003fe } },
};

/* push {..., fp, ...}; push {fp} */
static const struct pattern arm_saves_fp[3] = { { .mask = 0xffff0800, .bits = 0xe92d0800 },
						{ .mask = 0xffffffff, .bits = 0xe52db004 } };

/* mov r7, with the number of sigreturn or rt_sigreturn */
static const struct pattern arm_sigreturn[3] = { { .mask = ~0U, .bits = 0xe3a07077 },
						 { .mask = ~0U, .bits = 0xe3a070ad } },
			    thumb_sigreturn[3] = { { .mask = ~0U, .bits = 0x0777f04f },
						   { .mask = ~0U, .bits = 0x07adf04f } };

static bool matches(const struct pattern *pattern, uint32_t instruction)
{
	for (; pattern->mask; pattern++)
		if ((instruction & pattern->mask) == pattern->bits)
			return true;
	return false;
}

static int32_t signed_field(uint32_t value, int bits)
{
	uint32_t sign = 1U << (bits - 1);

	return (int32_t)(value & (sign - 1)) - (int32_t)(value & sign);
}

/* In all of these, `here` points into the window at the site. */
static int count_bare_words(const struct prologue *prologue, const uint32_t *here)
{
	int count = 0;

	while (count < WORDS_BEFORE && !matches(prologue->sets_fp, here[-1 - count]) &&
	       (count < PROLOGUE_MAX || !matches(prologue->saves_lr, here[-1 - count])))
		count++;
	return count;
}

static void examine_aarch64(const uint32_t *here, struct site *site)
{
	site->is_return = true;
	if (here[-1] >> 26 == 0x25) /* bl */
		site->callee = 4 * signed_field(here[-1], 26) - 4;
	site->is_leaving = here[0] == 0xd65f03c0; /* ret */
	site->bare_bytes = 4 * count_bare_words(&aarch64_prologue, here);
}

static void examine_arm_call(const uint32_t *here, struct site *site)
{
	uint32_t call = here[-1];

	site->callee_is_thumb = call >> 25 == 0x7d; /* blx */
	if (site->callee_is_thumb)
		site->callee = 4 * signed_field(call, 24) + (int32_t)(call >> 23 & 2) + 4;
	else if ((call & 0x0f000000) == 0x0b000000) /* bl */
		site->callee = 4 * signed_field(call, 24) + 4;
	site->is_return = site->callee || (call & 0x0ffffff0) == 0x012fff30 || /* blx rn */
			  (here[-2] & 0x0fffffff) == 0x01a0e00f ||             /* mov lr, pc */
			  matches(arm_sigreturn, here[0]);
}

static void examine_thumb_call(const uint32_t *here, bool is_aligned, struct site *site)
{
	uint32_t first = here[-1] & 0xffff, second = here[-1] >> 16;

	if ((first & 0xf800) == 0xf000 && (second & 0xc000) == 0xc000) { /* bl, blx */
		uint32_t sign = first >> 10 & 1;
		uint32_t high = (second >> 12 & 2) | (second >> 11 & 1);

		site->callee_is_thumb = second & 0x1000;
		site->callee = signed_field(sign << 24 | (sign ? high : high ^ 3) << 22 |
						    (first & 0x3ff) << 12 | (second & 0x7ff) << 1,
					    25);
		site->callee -= site->callee_is_thumb || is_aligned ? 0 : 2;
	}
	site->is_return = site->callee || (second & 0xff87) == 0x4780 || /* blx rn */
			  matches(thumb_sigreturn, here[0]);
}

static bool is_in_arm_plt(const uint32_t *here)
{
	for (int i = 0; i < WORDS_AFTER; i++)
		if (here[i] >> 12 == 0xe5bcf &&
		    here[i - 1] >> 12 == 0xe28cc) /* ldr pc, [ip, #n]! */
			return true;
	return false;
}

static void examine_arm_frame(const uint32_t *here, struct site *site)
{
	int bare = count_bare_words(&arm_prologue, here);

	site->is_in_plt = is_in_arm_plt(here);
	site->bare_bytes = 4 * bare;
	for (int i = bare + 1; i <= MIN(bare + PROLOGUE_MAX, WORDS_BEFORE); i++) {
		if (matches(arm_prologue.saves_lr, here[-i]) || site->is_in_leaf)
			break;
		site->is_in_leaf = matches(arm_saves_fp, here[-i]);
	}
}

static void examine_arm(const uint32_t *here, uint64_t offset, struct site *site)
{
	site->is_leaving = here[0] == 0xe12fff1e || (here[0] & 0xffff) == 0x4770; /* bx lr */
	if (offset & 1) {
		examine_thumb_call(here, !(offset & 2), site);
	} else if (!(offset & 2)) {
		examine_arm_call(here, site);
		examine_arm_frame(here, site);
	}
}

static struct site read_site(const char *path, const struct architecture *architecture,
			     uint64_t offset)
{
	uint32_t window[WORDS_BEFORE + WORDS_AFTER] = { 0 };
	uint64_t even = offset & ~UINT64_C(1);
	size_t before = MIN(even, CODE_WINDOW), skipped = CODE_WINDOW - before;
	int fd = *path == '/' ? file_open_regular(AT_FDCWD, path) : -1;
	struct site site = { .is_return = fd < 0 };

	if (fd >= 0 && pread(fd, (char *)window + skipped, sizeof(window) - skipped,
			     (off_t)(even - before)) > (ssize_t)before) {
		if (architecture->elf_machine == EM_ARM)
			examine_arm(window + WORDS_BEFORE, offset, &site);
		else
			examine_aarch64(window + WORDS_BEFORE, &site);
	}
	file_close(&fd);
	return site;
}

struct site code_site(struct code *code, const struct architecture *architecture, uint64_t address)
{
	const struct mapping *mapping = maps_find(code->maps, address);

	if (!mapping)
		return (struct site){ 0 };
	uint64_t offset = mapping_locate(mapping, address).offset;
	struct idmap_slot *slot = idmap_put(&code->index, id_pair(mapping->image, offset));

	if (!slot->index) {
		vec_push(&code->sites,
			 read_site(intern_get(code->images, mapping->image), architecture, offset));
		slot->index = code->sites.count;
	}
	return code->sites.items[slot->index - 1];
}

void code_free(struct code *code)
{
	idmap_free(&code->index);
	vec_free(&code->sites);
}
