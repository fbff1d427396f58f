#include "unwind/arm/effect.h"
#include "unwind/site.h"

#define WORDS_BEFORE (SITE_BEFORE / 4)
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

/* mov x8, with the number of clone or clone3 */
static const struct pattern aarch64_clone[3] = { { .mask = ~0U, .bits = 0xd2801b88 },
						 { .mask = ~0U, .bits = 0xd2803668 } };

static bool matches(const struct pattern *pattern, uint32_t instruction)
{
	for (; pattern->mask; pattern++)
		if ((instruction & pattern->mask) == pattern->bits)
			return true;
	return false;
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

void site_examine_aarch64(const uint32_t *here, struct site *site)
{
	site->is_return = true;
	if (here[-1] >> 26 == 0x25) /* bl */
		site->callee = 4 * signed_field(here[-1], 26) - 4;
	site->is_leaving = here[0] == 0xd65f03c0;                            /* ret */
	site->is_outermost = here[0] == 0xd2800ba8 && here[1] == 0xd4000001; /* mov x8, #93; svc */
	site->follows_clone = matches(aarch64_clone, here[-2]) && here[-1] == 0xd4000001 &&
			      here[0] == 0xf100001f; /* svc; cmp x0, #0 */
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
	site->may_be_start_up = !site->callee && here[0] >> 24 == 0xeb;      /* bl */
	site->is_outermost = here[0] == 0xe3a07001 && here[1] == 0xef000000; /* mov r7, #1; svc */
}

static void examine_thumb_call(const uint32_t *here, bool is_aligned, struct site *site)
{
	uint32_t first = here[-1] & 0xffff, second = here[-1] >> 16;

	if ((first & 0xf800) == 0xf000 && (second & 0xc000) == 0xc000) { /* bl, blx */
		site->callee_is_thumb = second & 0x1000;
		site->callee = thumb_long_distance(first, second);
		site->callee -= site->callee_is_thumb || is_aligned ? 0 : 2;
	}
	site->is_return = site->callee || (second & 0xff87) == 0x4780 || /* blx rn */
			  matches(thumb_sigreturn, here[0]);
	site->may_be_start_up = !site->callee && (here[0] & 0xc000f800) == 0xc000f000; /* bl, blx */
	site->is_outermost = here[0] == 0xdf002701 || /* movs r7, #1; svc, or with mov.w */
			     (here[0] == 0x0701f04f && (here[1] & 0xffff) == 0xdf00);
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

/* mov r7, #120; svc; cmp r0, #0, as Arm or as Thumb. fork() compares its result another way. */
static bool follows_arm_clone(const uint32_t *here)
{
	return (here[-2] == 0xe3a07078 && here[-1] == 0xef000000 && here[0] == 0xe3500000) ||
	       (here[-2] >> 16 == 0xf04f && here[-1] == 0xdf000778 && (here[0] & 0xffff) == 0x2800);
}

void site_examine_arm(const uint32_t *here, uint64_t address, struct site *site)
{
	site->is_leaving = here[0] == 0xe12fff1e || (here[0] & 0xffff) == 0x4770; /* bx lr */
	site->follows_clone = follows_arm_clone(here);
	if (address & 1) {
		examine_thumb_call(here, !(address & 2), site);
	} else if (!(address & 2)) {
		examine_arm_call(here, site);
		examine_arm_frame(here, site);
	}
}
