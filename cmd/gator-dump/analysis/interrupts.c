#include "gator-dump/analysis/interrupts.h"

#include "util/idmap.h"

#include <fnmatch.h>
#include <string.h>

enum role {
	ROLE_NONE,
	ROLE_ENTRY,   /* nothing but an interrupt leads here */
	ROLE_TIMER,   /* runs the timers that are due */
	ROLE_SOFTIRQ, /* runs deferred work, mostly as an interrupt ends */
	ROLE_ASKS,    /* a thread runs the deferred work itself, as a send over loopback does */
};

/* Several for each kind of machine, since a stack may lack its outermost kernel frames. */
static const struct {
	const char *pattern;
	enum role role;
} roles[] = {
	/* x86 from Linux 5.8, and before */
	{ "asm_sysvec_*", ROLE_ENTRY },
	{ "sysvec_*", ROLE_ENTRY },
	{ "__sysvec_*", ROLE_ENTRY },
	{ "*common_interrupt", ROLE_ENTRY },
	{ "*apic_timer_interrupt", ROLE_ENTRY },
	{ "*reschedule_interrupt", ROLE_ENTRY },
	{ "*call_function*_interrupt", ROLE_ENTRY },
	{ "ret_from_intr", ROLE_ENTRY },
	{ "do_IRQ", ROLE_ENTRY },

	/* AArch64 */
	{ "el[01][ht]_[36][24]_irq*", ROLE_ENTRY },
	{ "el[01][ht]_[36][24]_fiq*", ROLE_ENTRY },
	{ "el[01]_irq*", ROLE_ENTRY },
	{ "el[01]_interrupt", ROLE_ENTRY },
	{ "__el0_irq_handler_common", ROLE_ENTRY },

	/* 32-bit Arm */
	{ "__irq_svc", ROLE_ENTRY },
	{ "__irq_usr", ROLE_ENTRY },
	{ "asm_do_IRQ", ROLE_ENTRY },
	{ "generic_handle_arch_irq", ROLE_ENTRY },

	/* Any machine */
	{ "gic_handle_irq", ROLE_ENTRY },
	{ "*handle_domain_irq", ROLE_ENTRY },
	{ "handle_irq_event*", ROLE_ENTRY },
	{ "hrtimer_interrupt", ROLE_ENTRY },
	{ "hrtimer_wakeup", ROLE_TIMER },
	{ "*hrtimer_run_queues", ROLE_TIMER },
	{ "process_timeout", ROLE_TIMER },
	{ "call_timer_fn", ROLE_TIMER },
	{ "run_timer_softirq", ROLE_TIMER },
	{ "irq_exit", ROLE_ENTRY },
	{ "*irq_exit_rcu", ROLE_ENTRY },
	{ "__do_softirq", ROLE_SOFTIRQ },
	{ "__softirqentry_text_start", ROLE_SOFTIRQ }, /* has the same address */
	{ "handle_softirqs", ROLE_SOFTIRQ },
	{ "do_softirq", ROLE_ASKS },
	{ "*local_bh_enable*", ROLE_ASKS },
	{ "run_ksoftirqd", ROLE_ASKS },
};

static enum role role_of(const struct function *function)
{
	/* A compiler's clone, such as "do_softirq.part.0", has the role of its original. */
	char *name = xstrdup(function->name);
	enum role role = ROLE_NONE;

	*strchrnul(name, '.') = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(roles) && role == ROLE_NONE; i++)
		if (fnmatch(roles[i].pattern, name, 0) == 0)
			role = roles[i].role;
	free(name);
	return role;
}

static enum role role_at(struct interrupts *interrupts, struct location location)
{
	struct idmap_slot *slot = idmap_put(&interrupts->roles, location.offset);

	if (!slot->index) {
		symbols_resolve(interrupts->symbols, location, false, &interrupts->functions);
		slot->index = role_of(interrupts->functions.items[0]) + 1;
	}
	return slot->index - 1;
}

/*
 * An interrupt may land just as a thread is about to run the deferred work that it asked for, and
 * then runs that work as it ends. The work is still the thread's.
 */
static bool is_interrupt(struct interrupts *interrupts, uint32_t stack)
{
	bool unasked = false, entered = false;

	stack_foreach(frame, interrupts->stacks, stack) {
		struct location location = stack_location(interrupts->stacks, frame);

		if (location.image != IMAGE_KERNEL)
			break;
		enum role role = role_at(interrupts, location);

		if (role == ROLE_ENTRY && !unasked)
			return true;
		if (entered && role != ROLE_ENTRY)
			return role != ROLE_ASKS;
		entered = role == ROLE_ENTRY;
		if (role == ROLE_SOFTIRQ || role == ROLE_ASKS)
			unasked = role == ROLE_SOFTIRQ;
	}
	return unasked;
}

static bool is_timers(struct interrupts *interrupts, uint32_t stack)
{
	stack_foreach(frame, interrupts->stacks, stack) {
		struct location location = stack_location(interrupts->stacks, frame);

		if (location.image != IMAGE_KERNEL)
			break;
		if (role_at(interrupts, location) == ROLE_TIMER)
			return true;
	}
	return false;
}

/* WAKER_UNKNOWN for an empty stack. */
static enum waker_kind kind_of_stack(struct interrupts *interrupts, uint32_t stack)
{
	uint8_t *kind = vec_at(&interrupts->kinds, stack);

	if (*kind || stack == EMPTY_STACK)
		return *kind;
	if (is_timers(interrupts, stack))
		*kind = WAKER_TIMER;
	else
		*kind = is_interrupt(interrupts, stack) ? WAKER_INTERRUPT : WAKER_THREAD;
	return *kind;
}

/* A real-time kernel runs timers in threads, and those are not what anyone waited for. */
struct wake interrupts_settle(struct interrupts *interrupts, struct wake wakeup)
{
	enum waker_kind shown = kind_of_stack(interrupts, wakeup.stack);

	if (shown == WAKER_TIMER)
		wakeup.kind = WAKER_TIMER;
	else if (wakeup.kind == WAKER_SOFTIRQ)
		wakeup.kind =
			shown == WAKER_THREAD && wakeup.thread ? WAKER_THREAD : WAKER_INTERRUPT;
	else if (wakeup.kind == WAKER_THREAD && !wakeup.thread)
		wakeup.kind = WAKER_UNKNOWN;
	if (wakeup.kind != WAKER_THREAD)
		wakeup.thread = NULL;
	return wakeup;
}

const char *wakeup_waker_name(const struct wake *wakeup)
{
	if (wakeup->thread)
		return wakeup->thread->name;
	if (wakeup->kind == WAKER_UNKNOWN)
		return NULL;
	return wakeup->kind == WAKER_TIMER ? "timer" : "interrupt";
}

void interrupts_free(struct interrupts *interrupts)
{
	vec_free(&interrupts->functions);
	idmap_free(&interrupts->roles);
	vec_free(&interrupts->kinds);
}

void profile_select_interrupts(struct profile *selected, const struct profile *profile,
			       struct symbols *symbols)
{
	struct interrupts interrupts = { .stacks = &profile->view->stacks, .symbols = symbols };

	*selected = (struct profile){ .view = profile->view };
	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct tally tally = profile_tally(profile, i);

		if (!thread_is_idle(tally.thread) && is_interrupt(&interrupts, tally.stack))
			profile_add(selected, tally.thread, tally.stack, tally.weight);
	}
	interrupts_free(&interrupts);
}
