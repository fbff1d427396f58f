/*
 * Any path from a place to its function's return undoes the frame, so one is followed while the
 * stack pointer is tracked. That holds in a prologue or an epilogue too. A call may never return,
 * and be followed by anything, so the path with the fewest calls is taken. A function that never
 * returns is read from its prologue instead.
 */
#include "unwind/arm/infer.h"

#include "unwind/arm/effect.h"
#include "util/idmap.h"

#define BIT(number) (1U << (number))

#define STEPS_MAX 4000

#define CALL_DOUBT 1
#define JUMP_DOUBT 4

#define PROLOGUE_DISTANCE_MAX (16 * KIB)
#define PROLOGUE_STEPS_MAX    64

#define FIRST_CALLEE_SAVED 4
#define UNKNOWN_BASE       ARM_PC

struct reader {
	struct slice file;
	bool is_thumb;
};

/* A register as it is at the place in question, plus a constant. */
struct sum {
	uint8_t base;
	int32_t offset;
};

/* Instructions under one condition, such as "addeq sp, #8; popeq {pc}", stand or fall together. */
enum choice { UNDECIDED, CONDITION_HOLDS, CONDITION_FAILS };

struct path {
	uint64_t at;
	int doubt, conditional_left;
	enum choice choice;
	bool link_is_live, link_was_popped;
	uint16_t loaded; /* the registers that have a slot */
	struct sum values[ARM_REGISTERS], slots[ARM_REGISTERS];
};

struct search {
	struct reader reader;
	VEC(struct path) waiting;
	struct idmap visited;
	int steps;
};

enum outcome { GOES_ON, RETURNS, ENDS };

/* Zero outside the file. */
static uint32_t word_at(const struct reader *reader, uint64_t offset)
{
	uint32_t word = 0;

	if (offset < reader->file.size && reader->file.size - offset >= sizeof(word))
		memcpy(&word, reader->file.data + offset, sizeof(word));
	return word;
}

static struct effect effect_at(const struct reader *reader, uint64_t offset)
{
	uint32_t word = word_at(reader, offset);

	return reader->is_thumb ? thumb_effect(word & 0xffff, word >> 16) : arm_effect(word);
}

/*
 * Positive for a word that is likely in Arm code, where most instructions have the condition
 * "always", and negative for one that is likely in Thumb, whose wide ones begin with high bits.
 */
static int likeness_to_arm(uint32_t word)
{
	uint32_t top = word >> 24;

	if (top >= 0xe0 && top <= 0xe5)
		return 3;
	if ((word & 0xffff) >= 0xe800 && top != 0xea && top != 0xeb)
		return -3;
	if (top >= 0xe6 && top <= 0xf5)
		return 1;
	return top < 0x20 || top == 0xff ? 0 : -2; /* a small constant, or a common condition */
}

/* The instruction sets may meet nearby, so the nearer words count for more. */
static bool looks_like_thumb(const struct reader *reader, uint64_t offset)
{
	const int reach = 16;
	int votes = 0;

	for (int i = -reach; i <= reach; i++)
		votes += likeness_to_arm(word_at(reader, offset + (uint64_t)(int64_t)(4 * i))) *
			 (reach + 1 - abs(i));
	return offset % 4 || votes < 0;
}

static struct sum plus(struct sum sum, int32_t amount)
{
	if (__builtin_add_overflow(sum.offset, amount, &sum.offset))
		sum.base = UNKNOWN_BASE;
	return sum;
}

/* Whatever is under the stack pointer of the place in question was pushed along this path. */
static bool is_pushed_since(struct sum slot)
{
	return slot.base == ARM_SP && slot.offset < 0;
}

static enum outcome load(struct path *path, struct effect effect)
{
	struct sum slot = plus(path->values[ARM_SP], effect.offset);

	for (unsigned rest = effect.registers; rest; rest &= rest - 1) {
		int number = MIN(__builtin_ctz(rest), ARM_LR);

		path->slots[number] = slot;
		path->loaded &= ~BIT(number);
		path->loaded |= is_pushed_since(slot) ? 0 : BIT(number);
		slot = plus(slot, 4);
	}
	path->values[ARM_SP] = plus(path->values[ARM_SP], effect.amount);
	path->link_was_popped |= (effect.registers & BIT(ARM_LR)) && effect.amount > 0;
	if (effect.registers & BIT(ARM_SP))
		return ENDS;
	return effect.registers & BIT(ARM_PC) ? RETURNS : GOES_ON;
}

/* To come to a prologue is as good as to return, unless a call was stepped over on the way. */
static enum outcome store(struct path *path, struct effect effect)
{
	struct sum *sp = &path->values[ARM_SP];

	if (!(effect.registers & BIT(ARM_LR)) || effect.amount >= 0) {
		*sp = plus(*sp, effect.amount);
		return GOES_ON;
	}
	if (is_pushed_since(*sp))
		sp->offset = 0;
	return path->link_is_live || path->link_was_popped ? RETURNS : ENDS;
}

static void fork_path(struct search *search, const struct path *path, uint64_t at)
{
	vec_push(&search->waiting, *path)->at = at;
}

/* What follows may be anything, so the path waits until the surer ones have been tried. */
static enum outcome go_on_in_doubt(struct search *search, struct path *path, int doubt)
{
	path->link_is_live = path->link_was_popped = false;
	path->loaded &= ~BIT(ARM_LR);
	path->doubt += doubt;
	fork_path(search, path, path->at);
	return ENDS;
}

/* The check of its range has led to the default case. The first entry is sure to exist. */
static uint64_t first_case(const struct reader *reader, uint64_t table, int32_t entry_size)
{
	return table + 2 * (word_at(reader, table) & (entry_size == 1 ? 0xff : 0xffff));
}

static enum outcome execute(struct search *search, struct path *path, struct effect effect)
{
	uint64_t here = path->at - effect.size;

	switch (effect.action) {
	case ACTION_ADD:
		path->values[effect.target] = plus(path->values[effect.source], effect.amount);
		return GOES_ON;
	case ACTION_LOSE_SP:
		path->values[ARM_SP].base = UNKNOWN_BASE;
		return GOES_ON;
	case ACTION_STORE:
		return store(path, effect);
	case ACTION_LOAD:
		return load(path, effect);
	case ACTION_RETURN:
		return RETURNS;
	case ACTION_BRANCH:
		path->at = here + (uint64_t)(int64_t)effect.amount;
		return path->link_was_popped ? RETURNS : GOES_ON;
	case ACTION_SWITCH:
		path->at = first_case(&search->reader, path->at, effect.amount);
		return GOES_ON;
	case ACTION_JUMP:
		/* What follows a computed goto is most likely another of its labels. */
		return path->link_was_popped ? RETURNS : go_on_in_doubt(search, path, JUMP_DOUBT);
	case ACTION_CALL:
		return go_on_in_doubt(search, path, CALL_DOUBT);
	case ACTION_IF_THEN:
		path->conditional_left = effect.amount;
		path->choice = UNDECIDED;
		return GOES_ON;
	case ACTION_LITERAL:
		/* It counts as visited, so that a path which runs into it ends. */
		idmap_put(&search->visited,
			  ((here & ~UINT64_C(3)) + (uint64_t)(int64_t)effect.amount) << 2);
		return GOES_ON;
	case ACTION_TRAP:
		return ENDS;
	default:
		return GOES_ON;
	}
}

static bool moves_sp(struct effect effect)
{
	if (effect.action == ACTION_LOAD || effect.action == ACTION_STORE)
		return effect.amount != 0;
	return effect.action == ACTION_ADD && effect.target == ARM_SP;
}

static enum outcome take_step(struct search *search, struct path *path)
{
	struct effect effect = effect_at(&search->reader, path->at);
	bool is_conditional = effect.is_conditional || path->conditional_left;
	bool leaves = effect.action >= ACTION_RETURN && effect.action <= ACTION_JUMP;

	path->conditional_left -= path->conditional_left > 0;
	path->at += effect.size;
	if (!is_conditional) {
		path->choice = UNDECIDED;
		return execute(search, path, effect);
	}
	if (path->choice == CONDITION_FAILS || !(leaves || moves_sp(effect)))
		return GOES_ON;
	if (path->choice == UNDECIDED) {
		path->choice = leaves ? UNDECIDED : CONDITION_FAILS;
		fork_path(search, path, path->at);
	}
	path->choice = leaves ? UNDECIDED : CONDITION_HOLDS;
	return execute(search, path, effect);
}

static bool is_first_visit(struct search *search, const struct path *path)
{
	size_t before = search->visited.count;

	idmap_put(&search->visited, path->at << 2 | path->choice);
	return search->visited.count > before;
}

/* Other registers are not followed through all that changes them. */
static bool is_reliable(struct sum sum)
{
	return sum.base == ARM_SP || sum.base == ARM_FP || sum.base == ARM_THUMB_FP;
}

static bool make_rule(const struct path *path, struct rule *rule)
{
	struct sum sp = path->values[ARM_SP];

	*rule = (struct rule){ .cfa = { .offset = sp.offset, .base = sp.base },
			       .return_register = ARM_LR };
	for (int number = FIRST_CALLEE_SAVED; number <= ARM_LR; number++)
		if ((path->loaded & BIT(number)) && number != ARM_IP &&
		    is_reliable(path->slots[number]))
			rule->restored[rule->count++] =
				(struct origin){ .offset = path->slots[number].offset,
						 .target = (uint8_t)number,
						 .base = path->slots[number].base,
						 .is_stored = true };
	if (!is_reliable(sp) || is_pushed_since(sp))
		return false;
	return path->loaded & BIT(ARM_LR) ? is_reliable(path->slots[ARM_LR]) : path->link_is_live;
}

static struct path take_surest_path(struct search *search)
{
	struct path *best = search->waiting.items;

	vec_foreach(path, &search->waiting)
		best = path->doubt < best->doubt ? path : best;
	struct path taken = *best;

	*best = search->waiting.items[--search->waiting.count];
	return taken;
}

static struct path path_from(uint64_t offset, bool link_is_live)
{
	struct path path = { .at = offset, .link_is_live = link_is_live };

	for (int number = 0; number < ARM_REGISTERS; number++)
		path.values[number].base = (uint8_t)number;
	return path;
}

static bool follow_to_return(struct search *search, struct path start, struct rule *rule)
{
	vec_push(&search->waiting, start);
	while (search->waiting.count && search->steps < STEPS_MAX) {
		struct path path = take_surest_path(search);
		enum outcome outcome = GOES_ON;

		while (outcome == GOES_ON && search->steps++ < STEPS_MAX &&
		       is_first_visit(search, &path))
			outcome = take_step(search, &path);
		if (outcome == RETURNS && make_rule(&path, rule))
			return true;
	}
	return false;
}

static bool saves_link(struct effect effect)
{
	return effect.action == ACTION_STORE && (effect.registers & BIT(ARM_LR)) &&
	       effect.amount < 0 && !effect.is_conditional &&
	       !(effect.registers & (BIT(ARM_SP) | BIT(ARM_PC)));
}

/* The frame is as deep as the instructions after the saving of the link register make it. */
static bool read_prologue(const struct reader *reader, uint64_t start, uint64_t end,
			  struct rule *rule)
{
	struct effect saving = effect_at(reader, start);
	struct path path = path_from(start + saving.size, false);
	struct sum saved = { .base = ARM_SP };

	for (int steps = 0; steps < PROLOGUE_STEPS_MAX && path.at < end; steps++) {
		struct effect effect = effect_at(reader, path.at);

		if (effect.action == ACTION_LOSE_SP)
			return false;
		if (effect.action == ACTION_CALL || (moves_sp(effect) && effect.amount > 0) ||
		    (effect.action == ACTION_BRANCH && !effect.is_conditional))
			break;
		if (moves_sp(effect) && effect.amount > INT32_MIN)
			saved = plus(saved, -effect.amount);
		path.at += effect.size;
	}
	path.values[ARM_SP] = saved;
	load(&path, (struct effect){ .registers = saving.registers, .amount = -saving.amount });
	return make_rule(&path, rule);
}

static bool find_prologue(const struct reader *reader, uint64_t offset, struct rule *rule)
{
	uint64_t unit = reader->is_thumb ? 2 : 4;

	for (uint64_t back = unit; back <= MIN(offset, PROLOGUE_DISTANCE_MAX); back += unit)
		if (saves_link(effect_at(reader, offset - back)))
			return read_prologue(reader, offset - back, offset, rule);
	return false;
}

bool arm_infer_rule(struct slice file, uint64_t offset, bool was_interrupted, enum guess guess,
		    struct rule *rule)
{
	struct search search = { .reader.file = file };
	struct reader *reader = &search.reader;
	uint64_t even = offset & ~UINT64_C(1);

	reader->is_thumb = was_interrupted ? looks_like_thumb(reader, even) : offset & 1;
	if (guess == GUESS_FROM_PROLOGUE)
		return find_prologue(reader, even, rule);
	if (guess == GUESS_OTHER_INSTRUCTION_SET && (!was_interrupted || offset % 4))
		return false;
	reader->is_thumb ^= guess == GUESS_OTHER_INSTRUCTION_SET;

	bool found = follow_to_return(&search, path_from(even, was_interrupted), rule);

	vec_free(&search.waiting);
	idmap_free(&search.visited);
	return found;
}
