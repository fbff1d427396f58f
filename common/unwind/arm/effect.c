#include "unwind/arm/effect.h"

#define BIT(number) (1U << (number))

static struct effect just(enum action action, int32_t amount)
{
	return (struct effect){ .action = action, .amount = amount };
}

static struct effect jump_to(unsigned source)
{
	/* "bx pc" begins a linker's stub. */
	return just(source == ARM_LR || source == ARM_PC ? ACTION_RETURN : ACTION_JUMP, 0);
}

static struct effect add(unsigned target, unsigned source, uint32_t amount)
{
	if (target == ARM_PC)
		return amount ? just(ACTION_JUMP, 0) : jump_to(source);
	return (struct effect){
		.action = ACTION_ADD, .target = target, .source = source, .amount = (int32_t)amount
	};
}

static struct effect compute(unsigned target)
{
	return just(target == ARM_SP   ? ACTION_LOSE_SP
		    : target == ARM_PC ? ACTION_JUMP
				       : ACTION_NONE,
		    0);
}

static struct effect transfer(bool loads, unsigned registers, int32_t distance, bool indexes_first,
			      bool writes_back)
{
	return (struct effect){ .action = loads ? ACTION_LOAD : ACTION_STORE,
				.registers = registers,
				.offset = indexes_first ? distance : 0,
				.amount = writes_back ? distance : 0 };
}

static struct effect push(unsigned registers, int words)
{
	return transfer(false, registers, -4 * words, true, true);
}

static struct effect pop(unsigned registers, int words)
{
	return transfer(true, registers, 4 * words, false, true);
}

static struct effect branch_if(int32_t distance)
{
	return (struct effect){ .action = ACTION_BRANCH,
				.is_conditional = true,
				.amount = distance };
}

static int32_t with_sign(uint32_t distance, bool upwards)
{
	return upwards ? (int32_t)distance : -(int32_t)distance;
}

static uint32_t rotate_right(uint32_t value, unsigned bits)
{
	return value >> bits | value << (-bits & 31);
}

/* Wide Thumb and Arm instructions spell these alike, but for their top four bits. */
static bool decode_shared(uint32_t word, struct effect *effect)
{
	unsigned list = word & 0xffff;

	if ((word & 0x0fff0000) == 0x092d0000) /* push */
		*effect = push(list, __builtin_popcount(list));
	else if ((word & 0x0fff0000) == 0x08bd0000) /* pop */
		*effect = pop(list, __builtin_popcount(list));
	else if ((word & 0x0fbf0e00) == 0x0d2d0a00) /* vpush */
		*effect = push(0, word & 0xff);
	else if ((word & 0x0fbf0e00) == 0x0cbd0a00) /* vpop */
		*effect = pop(0, word & 0xff);
	else
		return false;
	return true;
}

static struct effect arm_data_processing(uint32_t word)
{
	enum { SUB = 2, ADD = 4, FIRST_TEST = 8, LAST_TEST = 11 };
	unsigned operation = word >> 21 & 15, source = word >> 16 & 15, target = word >> 12 & 15;
	uint32_t constant = rotate_right(word & 0xff, word >> 7 & 30);
	bool has_constant = word & BIT(25);

	if (has_constant && (operation == ADD || operation == SUB))
		return add(target, source, operation == ADD ? constant : -constant);
	if ((word & 0x0fef0ff0) == 0x01a00000) /* mov */
		return add(target, word & 15, 0);
	if ((word & 0x0fffff70) == 0x008ff100) /* add pc, pc, rn, lsl #2: branches follow */
		return branch_if(8);
	return operation >= FIRST_TEST && operation <= LAST_TEST ? just(ACTION_NONE, 0)
								 : compute(target);
}

static struct effect arm_load_or_store(uint32_t word)
{
	unsigned base = word >> 16 & 15, target = word >> 12 & 15;
	bool loads = word & BIT(20), indexes_first = word & BIT(24),
	     has_constant = !(word & BIT(25));
	int32_t distance = with_sign(word & 0xfff, word & BIT(23));

	if (base == ARM_SP && has_constant)
		return transfer(loads, BIT(target), distance, indexes_first,
				!indexes_first || (word & BIT(21)));
	if (loads && target == ARM_PC)
		return just(base == ARM_IP && has_constant ? ACTION_RETURN : ACTION_JUMP, 0);
	return just(loads && base == ARM_PC && has_constant ? ACTION_LITERAL : ACTION_NONE,
		    distance + 8);
}

static struct effect decode_arm(uint32_t word)
{
	struct effect effect;

	if (word >> 28 == 15)
		return just(word >> 25 == 0x7d ? ACTION_CALL : ACTION_NONE, 0); /* blx */
	if (!word || (word & 0x0ff000f0) == 0x07f000f0)                         /* udf */
		return just(ACTION_TRAP, 0);
	if (decode_shared(word, &effect))
		return effect;
	if ((word & 0x0ffffff0) == 0x012fff10) /* bx */
		return jump_to(word & 15);
	if ((word & 0x0ffffff0) == 0x012fff30 || (word & 0x0f000000) == 0x0b000000) /* blx, bl */
		return just(ACTION_CALL, 0);
	if ((word & 0x0f000000) == 0x0a000000) /* b */
		return just(ACTION_BRANCH, 4 * signed_field(word, 24) + 8);
	if ((word & 0x0e5f00d0) == 0x004d00d0) /* ldrd, strd at sp */
		return transfer(!(word & BIT(5)), 3U << (word >> 12 & 14),
				with_sign((word >> 4 & 0xf0) | (word & 15), word & BIT(23)),
				word & BIT(24), !(word & BIT(24)) || (word & BIT(21)));
	if ((word & 0x0e108000) == 0x08108000) /* any other ldm into pc */
		return just(ACTION_TRAP, 0);
	if ((word & 0x0e000090) == 0x00000090 || (word & 0x0e000010) == 0x06000010)
		return just(ACTION_NONE, 0); /* multiplication, halfwords and media */
	if ((word & 0x0c000000) == 0x04000000)
		return arm_load_or_store(word);
	return word & 0x0c000000 ? just(ACTION_NONE, 0) : arm_data_processing(word);
}

struct effect arm_effect(uint32_t instruction)
{
	struct effect effect = decode_arm(instruction);

	effect.size = 4;
	effect.is_conditional |= instruction >> 28 < 14;
	return effect;
}

static struct effect decode_narrow(uint16_t half)
{
	unsigned low = half & 7, middle = half >> 8 & 7, high = low | (half >> 4 & 8);
	unsigned byte = half & 0xff, other = half >> 3 & 15;

	switch (half) {
	case 0x0000:            /* movs r0, r0 */
	case 0xbe00 ... 0xbeff: /* bkpt */
	case 0xde00 ... 0xdeff: /* udf */
		return just(ACTION_TRAP, 0);
	case 0x1c00 ... 0x1fff: /* adds, subs */
		return add(low, other & 7, with_sign(half >> 6 & 7, !(half & BIT(9))));
	case 0x3000 ... 0x3fff: /* adds, subs */
		return add(middle, middle, with_sign(byte, !(half & BIT(11))));
	case 0x4400 ... 0x44ff: /* add */
		return compute(high);
	case 0x4600 ... 0x46ff: /* mov */
		return add(high, other, 0);
	case 0x4700 ... 0x47ff: /* bx, blx */
		return half & BIT(7) ? just(ACTION_CALL, 0) : jump_to(other);
	case 0x4800 ... 0x4fff: /* ldr */
		return just(ACTION_LITERAL, 4 * byte + 4);
	case 0x9800 ... 0x9fff: /* ldr */
		return transfer(true, BIT(middle), 4 * byte, true, false);
	case 0xa800 ... 0xafff: /* add */
		return add(middle, ARM_SP, 4 * byte);
	case 0xb000 ... 0xb0ff: /* add, sub */
		return add(ARM_SP, ARM_SP, with_sign(4 * (half & 0x7f), !(half & BIT(7))));
	case 0xb400 ... 0xb5ff:
		return push(byte | (half & BIT(8) ? BIT(ARM_LR) : 0),
			    __builtin_popcount(half & 0x1ff));
	case 0xbc00 ... 0xbdff:
		return pop(byte | (half & BIT(8) ? BIT(ARM_PC) : 0),
			   __builtin_popcount(half & 0x1ff));
	case 0xbf00 ... 0xbfff: /* it, or a hint */
		return half & 15 ? just(ACTION_IF_THEN, 4 - __builtin_ctz(half))
				 : just(ACTION_NONE, 0);
	case 0xd000 ... 0xddff:
		return branch_if(2 * signed_field(half, 8) + 4);
	case 0xe000 ... 0xe7ff:
		return just(ACTION_BRANCH, 2 * signed_field(half, 11) + 4);
	default:
		if ((half & 0xf500) == 0xb100) /* cbz, cbnz */
			return branch_if((half >> 3 & 0x40) + (half >> 2 & 0x3e) + 4);
		return just(ACTION_NONE, 0);
	}
}

int32_t thumb_long_distance(uint16_t first, uint16_t second)
{
	uint32_t sign = first >> 10 & 1, high = (second >> 12 & 2) | (second >> 11 & 1);

	return signed_field(sign << 24 | (sign ? high : high ^ 3) << 22 | (first & 0x3ff) << 12 |
				    (second & 0x7ff) << 1,
			    25);
}

static struct effect thumb_wide_branch(uint16_t first, uint16_t second)
{
	if (second & BIT(14))
		return just(ACTION_CALL, 0);
	if (second & BIT(12))
		return just(ACTION_BRANCH, thumb_long_distance(first, second) + 4);
	if ((first >> 6 & 15) >= 14) /* udf, or a barrier or hint */
		return just((first & 0xfff0) == 0xf7f0 ? ACTION_TRAP : ACTION_NONE, 0);
	return branch_if(signed_field((first & BIT(10)) << 10 | (second & BIT(11)) << 8 |
					      (second & BIT(13)) << 5 | (first & 0x3f) << 12 |
					      (second & 0x7ff) << 1,
				      21) +
			 4);
}

static struct effect thumb_wide_constant(uint16_t first, uint16_t second)
{
	unsigned target = second >> 8 & 15, source = first & 15;
	uint32_t field = (first & BIT(10)) << 1 | (second >> 4 & 0x700) | (second & 0xff);

	/* The other forms of a short constant repeat its byte, as no frame's size does. */
	uint32_t constant = field < 0x400 ? field : rotate_right(0x80 | (field & 0x7f), field >> 7);

	if (target == ARM_PC) /* a comparison */
		return just(ACTION_NONE, 0);
	if ((first & 0xfbe0) == 0xf100 || (first & 0xfbe0) == 0xf1a0) /* add, sub */
		return add(target, source, first & BIT(7) ? -constant : constant);
	if ((first & 0xfbf0) == 0xf200 || (first & 0xfbf0) == 0xf2a0) /* addw, subw */
		return add(target, source, first & BIT(7) ? -field : field);
	return compute(target);
}

static struct effect thumb_wide_load_or_store(uint16_t first, uint16_t second)
{
	unsigned base = first & 15, target = second >> 12;
	bool loads = first & BIT(4), has_long_offset = first & BIT(7);

	if (base == ARM_SP && has_long_offset)
		return transfer(loads, BIT(target), second & 0xfff, true, false);
	if (base == ARM_SP && (second & BIT(11)))
		return transfer(loads, BIT(target), with_sign(second & 0xff, second & BIT(9)),
				second & BIT(10), second & BIT(8));
	if (loads && target == ARM_PC)
		return just(ACTION_JUMP, 0);
	return just(loads && base == ARM_PC ? ACTION_LITERAL : ACTION_NONE,
		    with_sign(second & 0xfff, has_long_offset) + 4);
}

static struct effect decode_wide(uint16_t first, uint16_t second)
{
	unsigned one = second >> 12, other = second >> 8 & 15;
	struct effect effect;

	if (first >> 12 == 14 && decode_shared((uint32_t)first << 16 | second, &effect))
		return effect;
	if (first == 0xe8df && (second & 0xffe0) == 0xf000) /* tbb, tbh */
		return just(ACTION_SWITCH, second & BIT(4) ? 2 : 1);
	if ((first & 0xfe4f) == 0xe84d && (first & (BIT(8) | BIT(5)))) /* ldrd, strd at sp */
		return transfer(first & BIT(4), one < other ? BIT(one) | BIT(other) : 0,
				with_sign(4 * (second & 0xff), first & BIT(7)), first & BIT(8),
				first & BIT(5));
	if ((first & 0xfe00) == 0xea00) /* arithmetic on registers */
		return just(other == ARM_SP ? ACTION_LOSE_SP : ACTION_NONE, 0);
	if ((first & 0xf800) == 0xf000)
		return second & BIT(15) ? thumb_wide_branch(first, second)
					: thumb_wide_constant(first, second);
	if ((first & 0xff60) == 0xf840) /* ldr, str */
		return thumb_wide_load_or_store(first, second);
	return just(ACTION_NONE, 0);
}

struct effect thumb_effect(uint16_t first, uint16_t second)
{
	bool is_wide = first >= 0xe800;
	struct effect effect = is_wide ? decode_wide(first, second) : decode_narrow(first);

	effect.size = is_wide ? 4 : 2;
	return effect;
}
