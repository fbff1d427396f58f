#include "gator-dump/analysis/interrupts.h"

#include "util/idmap.h"

#include <fnmatch.h>
#include <string.h>

enum role {
	ROLE_NONE,
	ROLE_ENTRY,   /* nothing but an interrupt leads here */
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

struct classifier {
	const struct stacks *stacks;
	struct symbols *symbols;
	function_list functions;
	struct idmap roles; /* by address: a role, plus one */
};

static enum role role_at(struct classifier *classifier, struct location location)
{
	struct idmap_slot *slot = idmap_put(&classifier->roles, location.offset);

	if (!slot->index) {
		symbols_resolve(classifier->symbols, location, false, &classifier->functions);
		slot->index = role_of(classifier->functions.items[0]) + 1;
	}
	return slot->index - 1;
}

static bool is_interrupt(struct classifier *classifier, uint32_t stack)
{
	bool unasked = false;

	stack_foreach(frame, classifier->stacks, stack) {
		struct location location = stack_location(classifier->stacks, frame);

		if (location.image != IMAGE_KERNEL)
			break;
		enum role role = role_at(classifier, location);

		if (role == ROLE_ENTRY)
			return true;
		if (role != ROLE_NONE)
			unasked = role == ROLE_SOFTIRQ;
	}
	return unasked;
}

void profile_select_interrupts(struct profile *interrupts, const struct profile *profile,
			       struct symbols *symbols)
{
	struct classifier classifier = { .stacks = &profile->view->stacks, .symbols = symbols };

	*interrupts = (struct profile){ .view = profile->view };
	for (size_t i = 0; i < profile_tally_count(profile); i++) {
		struct tally tally = profile_tally(profile, i);

		if (!thread_is_idle(tally.thread) && is_interrupt(&classifier, tally.stack))
			profile_add(interrupts, tally.thread, tally.stack, tally.weight);
	}
	vec_free(&classifier.functions);
	idmap_free(&classifier.roles);
}
