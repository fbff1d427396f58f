#include "gator-convert/perf/stacks.h"

#include "unwind/frame.h"
#include "util/text.h"

#define ADVICE_MAX 3

/* From Linux 6.19: a cookie follows, and the user stack comes in a later record. */
#define CONTEXT_DEFERRED ((uint64_t)-640)

void stack_finder_init(struct stack_finder *finder, const struct recording *recording,
		       struct image_files files)
{
	struct unwind_setup setup = { .method = UNWIND_AUTO,
				      .machine = recording_machine(recording),
				      .kernel_depth_max = KERNEL_DEPTH_DEFAULT,
				      .files = files };

	vec_foreach(event, &recording->events)
		if (event->depth_max)
			setup.kernel_depth_max = event->depth_max;
	finder->machine = setup.machine;
	finder->unwinder = unwinder_new(&setup);
}

void stack_finder_free(struct stack_finder *finder)
{
	unwinder_free(finder->unwinder);
	vec_free(&finder->prepared);
	vec_free(&finder->mended);
	cuts_free(&finder->cuts);
}

/* The kernel's frames come first. */
static size_t user_start(const struct perf_sample *sample)
{
	size_t i = 0;

	while (i < sample->chain_size && sample->chain[i] != (uint64_t)PERF_CONTEXT_USER &&
	       sample->chain[i] != CONTEXT_DEFERRED)
		i++;
	return i;
}

/* Where perf has the stack copied, it has the kernel leave the user's frames out of the chain. */
static void begin_user_frames(struct stack_finder *finder, struct perf_sample *sample)
{
	size_t start = user_start(sample);
	struct frame_state frame;

	if (start < sample->chain_size && sample->chain[start] != CONTEXT_DEFERRED)
		return;
	sample->chain_size = start;
	if (!frame_from_sample(&frame, finder->machine, sample) || !frame.pc)
		return;
	finder->prepared.count = 0;
	for (size_t i = 0; i < start; i++)
		vec_push(&finder->prepared, sample->chain[i]);
	vec_push(&finder->prepared, (uint64_t)PERF_CONTEXT_USER);
	vec_push(&finder->prepared, frame.pc);
	sample->chain = finder->prepared.items;
	sample->chain_size = finder->prepared.count;
}

/*
 * perf charges a sample to its ip. The chain may begin a few instructions later, where the
 * interrupt came, or have been told to leave out the kernel.
 */
static void begin_at_ip(struct stack_finder *finder, struct perf_sample *sample)
{
	uint64_t context = sample->in_kernel ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
	bool is_same_context = sample->chain_size >= 2 && sample->chain[0] == context;

	if (!sample->ip || !sample->chain_size || sample->chain[0] < (uint64_t)PERF_CONTEXT_MAX ||
	    (is_same_context && sample->chain[1] == sample->ip))
		return;
	size_t rest = is_same_context ? 2 : user_start(sample);

	finder->mended.count = 0;
	vec_push(&finder->mended, context);
	vec_push(&finder->mended, sample->ip);
	if (!is_same_context && !sample->in_kernel)
		rest += 2;
	for (size_t i = rest; i < sample->chain_size; i++)
		vec_push(&finder->mended, sample->chain[i]);
	sample->chain = finder->mended.items;
	sample->chain_size = finder->mended.count;
}

struct walk_end stack_finder_walk(struct stack_finder *finder, const struct maps *maps,
				  struct perf_sample *sample)
{
	finder->copy_size = MAX(finder->copy_size, sample->stack_room);
	begin_user_frames(finder, sample);

	struct walk_end end = unwinder_walk(finder->unwinder, maps, sample);

	begin_at_ip(finder, sample);
	return end;
}

struct advice {
	const char *reason, *remedy;
};

static struct advice advise(const struct stack_finder *finder, enum cut_cause cause)
{
	switch (cause) {
	case CUT_STACK_SIZE:
		return (struct advice){
			"deeper than the part of the stack that was copied",
			finder->copy_size < STACK_SIZE_MAX
				? "copy more, as with 'perf record --call-graph dwarf,65528'"
				: NULL
		};
	case CUT_KERNEL_LIMIT:
		return (struct advice){ "at the kernel's limit on frames",
					"raise sysctl kernel.perf_event_max_stack" };
	case CUT_NO_FRAME_POINTER:
		if (!finder->copy_size)
			return (struct advice){ "which keeps no frame pointer there",
						"record with 'perf record --call-graph dwarf'" };
		return (struct advice){ "whose stack this build cannot walk",
					HAVE_UNWIND_TABLES ? NULL
							   : "build gator-convert with libdw" };
	case CUT_FILE_UNREADABLE:
		return (struct advice){ "whose file was not found",
					"convert again with --image FILE or --sysroot DIR" };
	case CUT_NO_TABLE:
		return (struct advice){ "which has no unwind table there",
					"compile it with -funwind-tables" };
	case CUT_NO_STACK:
		return (struct advice){ "where the kernel could not read the stack", NULL };
	default:
		return (struct advice){ "where nothing leads to the caller", NULL };
	}
}

void stack_finder_judge(struct stack_finder *finder, const struct intern *images,
			struct doubts *doubts)
{
	struct walk_end end;
	size_t count;

	for (int i = 0;
	     i < ADVICE_MAX && (count = cuts_take_commonest(&finder->cuts, finder->stacks, &end));
	     i++) {
		struct advice advice = advise(finder, end.cause);

		doubts_add_about(
			doubts, (struct doubt){ .code = DOUBT_STACKS, .remedy = advice.remedy },
			"%zu of %" PRIu64 " call stacks are cut short in %s, %s", count,
			finder->stacks, path_base(intern_get(images, end.image)), advice.reason);
	}
}
