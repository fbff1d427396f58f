#include "gator-record/waits/sleepers.h"

#include "gator-record/waits/kernel-stacks.h"
#include "machine/sysfs.h"
#include "unwind/frame.h"
#include "util/file.h"

#include <unistd.h>

struct sighting {
	char state; /* 0 if the thread has gone */
	int64_t switches;
};

struct sleeper {
	int32_t pid, tid;
	struct sighting seen; /* before its stack was read */
	char *kernel_stack;   /* as /proc prints it, or NULL */
	address_list user;    /* as a sample's chain has it */
};

struct sleepers {
	struct perf_session *session;
	VEC(struct sleeper) all;
	struct kernel_names names;
};

static const char *read_entry(const struct sleeper *sleeper, const char *name, struct buffer *text)
{
	int fd = task_open_file(sleeper->pid, sleeper->tid, name);
	bool is_read = fd >= 0 && file_read_fd(fd, MIB, text) == 0;

	file_close(&fd);
	return is_read ? text->data : "";
}

static struct sighting sight(const struct sleeper *sleeper, struct buffer *scratch)
{
	const char *status = read_entry(sleeper, "status", scratch);
	const char *state = strstr(status, "\nState:\t");
	int64_t voluntary, involuntary;

	if (!state || !find_keyed_number(status, "voluntary_ctxt_switches", &voluntary) ||
	    !find_keyed_number(status, "nonvoluntary_ctxt_switches", &involuntary))
		return (struct sighting){ 0 };
	return (struct sighting){ .state = state[strlen("\nState:\t")],
				  .switches = voluntary + involuntary };
}

static bool has_slept_through(const struct sleeper *sleeper, struct sighting now)
{
	return now.state != 'R' && now.state == sleeper->seen.state &&
	       now.switches == sleeper->seen.switches;
}

/* Returns how much was read, which may be less than there is room for. */
static size_t read_at(const struct sleeper *sleeper, const char *name, uint64_t offset, void *bytes,
		      size_t room)
{
	int fd = task_open_file(sleeper->pid, sleeper->tid, name);
	ssize_t size = fd < 0 ? 0 : pread(fd, bytes, room, (off_t)offset);

	file_close(&fd);
	return MAX(size, 0);
}

/* The line is "running", or ends with the stack pointer and the pc. A kernel thread has zeros. */
static bool find_place(const char *line, uint64_t *sp, uint64_t *pc)
{
	*sp = *pc = 0;
	while ((line = strstr(line, " 0x"))) {
		*sp = *pc;
		*pc = strtoull(++line, NULL, 16);
	}
	return *sp && *pc;
}

static void read_user_stack(struct sleepers *sleepers, struct sleeper *sleeper,
			    struct unwinder *unwinder, struct buffer *scratch)
{
	static char copy[STACK_SIZE_MAX];
	uint64_t sp, chain[2] = { PERF_CONTEXT_USER }, registers[SKETCH_REGISTERS];
	unsigned char identity[EI_NIDENT] = { 0 };

	if (!find_place(read_entry(sleeper, "syscall", scratch), &sp, &chain[1]))
		return;
	struct perf_sample sample = { .pid = sleeper->pid,
				      .tid = sleeper->tid,
				      .chain = chain,
				      .chain_size = ARRAY_SIZE(chain),
				      .stack = { .data = copy } };

	sample.stack_room = sample.stack.size = read_at(sleeper, "mem", sp, copy, sizeof(copy));
	read_at(sleeper, "exe", 0, identity, sizeof(identity));
	frame_sketch(&sample, registers, identity[EI_CLASS], sp, chain[1]);
	unwinder_walk(unwinder, tasks_maps(tracker_tasks(sleepers->session->tracker), sleeper->pid),
		      &sample);
	for (size_t i = 0; i < sample.chain_size; i++)
		vec_push(&sleeper->user, sample.chain[i]);
}

static void look_at_those_that_ran(struct sleepers *sleepers, struct unwinder *unwinder)
{
	struct buffer scratch = { 0 };

	vec_foreach(sleeper, &sleepers->all) {
		struct sighting now = sight(sleeper, &scratch);

		if (has_slept_through(sleeper, now))
			continue;
		sleeper->seen = now;
		sleeper->user.count = 0;
		free(sleeper->kernel_stack);
		sleeper->kernel_stack = sleepers->session->exclude_kernel
						? NULL
						: xstrdup(read_entry(sleeper, "stack", &scratch));
		read_user_stack(sleepers, sleeper, unwinder, &scratch);
	}
	buffer_free(&scratch);
}

/*
 * Frame pointers are not known, so this has an unwinder of its own. The first look has to read its
 * tables, and the kernel's symbols. The second is quick, and catches up with whatever ran
 * meanwhile.
 */
static void read_stacks(struct sleepers *sleepers)
{
	struct unwinder *unwinder = unwinder_new(&(struct unwind_setup){
		.method = UNWIND_AUTO,
		.machine = THIS_MACHINE,
		.kernel_depth_max = KERNEL_DEPTH_DEFAULT,
		.files = mapped_files_for_unwinding(sleepers->session->recorder->files),
		.is_live = true });

	look_at_those_that_ran(sleepers, unwinder);
	vec_foreach(sleeper, &sleepers->all)
		kernel_names_want(&sleepers->names, sleeper->kernel_stack);
	kernel_names_find(&sleepers->names);
	look_at_those_that_ran(sleepers, unwinder);
	unwinder_free(unwinder);
}

struct sleepers *sleepers_survey(struct perf_session *session)
{
	struct sleepers *sleepers = xzalloc(1, sizeof(*sleepers));
	int32_t own_pid = getpid();

	sleepers->session = session;
	idmap_foreach(slot, &tracker_tasks(session->tracker)->threads) {
		const struct task_thread *thread = slot->pointer;

		if (thread->process->pid != own_pid)
			vec_push(&sleepers->all, (struct sleeper){ .pid = thread->process->pid,
								   .tid = thread->tid });
	}
	if (session->recorder->capture.facts.has_wait_stacks)
		read_stacks(sleepers);
	return sleepers;
}

static enum wait_reason reason_for(char state)
{
	if (state == 'R')
		return WAIT_PREEMPTED;
	return state == 'D' ? WAIT_IO : WAIT_OTHER;
}

void sleepers_emit(const struct sleepers *sleepers)
{
	struct buffer scratch = { 0 };
	address_list chain = { 0 };

	vec_foreach(sleeper, &sleepers->all) {
		struct sighting now = sight(sleeper, &scratch);

		if (!now.state || now.state == 'Z' || now.state == 'X')
			continue;
		chain.count = 0;
		if (has_slept_through(sleeper, now)) {
			kernel_names_add_chain(&sleepers->names, sleeper->kernel_stack, &chain);
			vec_foreach(address, &sleeper->user)
				vec_push(&chain, *address);
		}
		tracker_wait_at_start(sleepers->session->tracker,
				      &(struct perf_sample){ .pid = sleeper->pid,
							     .tid = sleeper->tid,
							     .chain = chain.items,
							     .chain_size = chain.count },
				      reason_for(now.state));
	}
	vec_free(&chain);
	buffer_free(&scratch);
}

void sleepers_free(struct sleepers *sleepers)
{
	if (!sleepers)
		return;
	vec_foreach(sleeper, &sleepers->all) {
		free(sleeper->kernel_stack);
		vec_free(&sleeper->user);
	}
	vec_free(&sleepers->all);
	kernel_names_free(&sleepers->names);
	free(sleepers);
}
