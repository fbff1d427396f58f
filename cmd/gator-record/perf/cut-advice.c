#include "gator-record/perf/cut-advice.h"

#include "gator-record/perf/session.h"
#include "unwind/frame.h"
#include "util/text.h"

#if KERNEL_CAN_WALK
#define FRAME_POINTER_FLAGS "-fno-omit-frame-pointer"
#else
#define FRAME_POINTER_FLAGS "-marm -fno-omit-frame-pointer"
#endif

static const char *remedy_for_depth(enum unwind_method method, size_t stack_size)
{
	if (stack_size < STACK_SIZE_MAX)
		return "; raise --stack-size";
	if (!KERNEL_CAN_WALK)
		return ", which is the most that the kernel allows";
	return method == UNWIND_TABLES
		       ? "; if it keeps frame pointers, record without --unwind tables"
		       : "; compile it with " FRAME_POINTER_FLAGS
			 ", which the kernel follows further";
}

static const char *remedy_for_no_table(const char *image, enum unwind_method method)
{
	if (*image == '[')
		return method == UNWIND_TABLES ? "; record without --unwind tables" : "";
	return method == UNWIND_TABLES
		       ? "; compile it with -funwind-tables, or record without --unwind tables"
		       : "; compile it with -funwind-tables";
}

static const char *remedy_for_no_frame_pointer(const char *image, enum unwind_method method)
{
	if (method == UNWIND_FP && HAVE_UNWIND_TABLES)
		return "; record without --unwind fp";
	return *image == '['
		       ? "; build gator-record with libdw"
		       : "; build gator-record with libdw, or compile it with " FRAME_POINTER_FLAGS;
}

/* A clause about `image`, and then the remedy. To be freed. */
static char *explain(enum cut_cause cause, const char *image, enum unwind_method method,
		     size_t stack_size)
{
	const char *name = path_base(image);

	switch (cause) {
	case CUT_STACK_SIZE:
		return xasprintf("in %s, deeper than the %zu KiB that were copied%s", name,
				 stack_size / KIB, remedy_for_depth(method, stack_size));
	case CUT_KERNEL_LIMIT:
		return xasprintf(
			"in %s, at the kernel's limit on frames; raise it with sysctl kernel.perf_event_max_stack",
			name);
	case CUT_NO_TABLE:
		return xasprintf("in %s, which has no unwind table there%s", name,
				 remedy_for_no_table(image, method));
	case CUT_BAD_TABLE:
		return xasprintf("in %s, whose unwind table leads to no caller there", name);
	case CUT_NO_FRAME_POINTER:
		return xasprintf("in %s, which keeps no frame pointer there%s", name,
				 remedy_for_no_frame_pointer(image, method));
	case CUT_GENERATED_CODE:
		return xasprintf(
			"in generated code, %s",
			method == UNWIND_TABLES
				? "which has no unwind tables; record without --unwind tables"
				: "which keeps no frame pointer there; if it is Java, start it with -XX:+PreserveFramePointer");
	case CUT_FILE_UNREADABLE:
		return xasprintf("in %s, whose file the recorder could not read", name);
	case CUT_NO_STACK:
		return xasprintf(
			"in %s, where the kernel could not read the stack%s", name,
			*image == '['
				? ", as in the middle of an exec"
				: "; if it has large local buffers, compile it with -fstack-clash-protection");
	case CUT_OTHER_STACK:
		return xasprintf("in %s, because its signal handler runs on another stack", name);
	default:
		return xstrdup("in code that is in no known mapping");
	}
}

const char *cuts_explain_commonest(struct cuts *cuts, const struct recorder *recorder,
				   uint64_t stacks, const char *what, size_t stack_size)
{
	struct walk_end end;
	size_t count = cuts_take_commonest(cuts, stacks, &end);

	if (!count)
		return NULL;
	char *clause = explain(end.cause, intern_get(&recorder->images, end.image),
			       recorder->options.unwind, stack_size);
	const char *warning =
		pool_printf(&recorder->perf->pool, "%zu of %" PRIu64 " %s are cut short %s", count,
			    stacks, what, clause);

	free(clause);
	return warning;
}
