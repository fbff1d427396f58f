/*
 * Seeded schedules lose stretches of perf's records, and go through the tracker, the writer, the
 * reader and the replay. No figure may exceed what the schedule itself adds up to. Writes in ".".
 */
#include "apc/reader.h"
#include "apc/writer.h"
#include "check.h"
#include "gator-dump/analysis/usage.h"
#include "perf/tracker.h"

#define STEP_NS (100 * NS_PER_US)

enum { STEPS = 400, CORES = 3, THREADS = 7, SEEDS = 60 };
enum state { ASLEEP, RUNNING, RUNNABLE, IN_IO, EXITED };

/* Threads count from 1. All changes happen at the start of a step. */
struct truth {
	enum state states[STEPS][THREADS + 1];
	bool is_sampled[STEPS][THREADS + 1];
	int32_t running[STEPS][CORES];
	bool is_unknown[STEPS][CORES];
};

/* One core's ring, which may be dropping all that it is given. */
struct lossy_ring {
	bool is_full;
	uint64_t lost;
	int64_t latest;
};

struct machine {
	uint64_t seed;
	bool system_wide, loses;
	struct tracker *tracker;
	struct lossy_ring rings[CORES];
	struct truth *truth;
	uint64_t lost;
	int step;
};

struct record {
	struct perf_event_header header;
	union {
		uint64_t words[2];
		int32_t ids[4];
	};
};

static struct moment moment_on(const struct machine *machine, int32_t core)
{
	return (struct moment){ .core = core,
				.time = machine->step * STEP_NS,
				.previous = machine->rings[core].latest };
}

static void mark_unknown(struct machine *machine, int32_t core)
{
	for (int64_t step = machine->rings[core].latest / STEP_NS; step < machine->step; step++)
		machine->truth->is_unknown[step][core] = true;
}

/* Returns whether there is room for a record. As in the kernel, the report of a loss comes first.
 */
static bool admit(struct machine *machine, int32_t core, int32_t tid)
{
	struct lossy_ring *ring = &machine->rings[core];
	struct record report = { .header = { .type = PERF_RECORD_LOST, .size = sizeof(report) },
				 .words = { 0, ring->lost } };

	if (ring->is_full) {
		ring->lost++;
		machine->lost++;
		return false;
	}
	if (ring->lost) {
		mark_unknown(machine, core);
		tracker_record(machine->tracker, moment_on(machine, core), &report.header,
			       &(struct perf_stamp){ .pid = tid, .tid = tid });
	}
	*ring = (struct lossy_ring){ .latest = machine->step * STEP_NS };
	return true;
}

static void write_record(struct machine *machine, int32_t core, int32_t tid, struct record record)
{
	record.header.size = sizeof(record);
	if (admit(machine, core, tid))
		tracker_record(machine->tracker, moment_on(machine, core), &record.header,
			       &(struct perf_stamp){ .pid = tid, .tid = tid });
}

static void write_switch(struct machine *machine, int32_t core, int32_t from, int32_t to,
			 enum state why)
{
	uint32_t type = machine->system_wide ? PERF_RECORD_SWITCH_CPU_WIDE : PERF_RECORD_SWITCH;
	int32_t next = machine->system_wide ? to : 0;
	uint16_t preempted = why == RUNNABLE ? PERF_RECORD_MISC_SWITCH_OUT_PREEMPT : 0;

	if (why == EXITED)
		write_record(machine, core, from,
			     (struct record){ .header.type = PERF_RECORD_EXIT,
					      .ids = { from, 1, from, 1 } });
	if (why == IN_IO && admit(machine, core, from))
		tracker_expect_switch(machine->tracker, core, WAIT_IO);
	if (machine->system_wide || (from && why != EXITED))
		write_record(machine, core, from,
			     (struct record){
				     .header = { .type = type,
						 .misc = PERF_RECORD_MISC_SWITCH_OUT | preempted },
				     .ids = { next, next } });
	if (machine->system_wide || to)
		write_record(machine, core, to,
			     (struct record){ .header.type = type, .ids = { from, from } });
}

/* Any thread that is off the cores may come next, on any core. */
static void run_core(struct machine *machine, int32_t core)
{
	static const enum state reasons[] = { ASLEEP, RUNNABLE, RUNNABLE, IN_IO };
	struct truth *truth = machine->truth;
	enum state *states = truth->states[machine->step];
	int32_t *running = &truth->running[machine->step][core];
	int32_t next = (int32_t)random_below(&machine->seed, THREADS + 1);
	bool was_running = machine->step && truth->states[machine->step - 1][next] == RUNNING;

	if (random_below(&machine->seed, 3) == 0 && next != *running &&
	    (!next || (!was_running && states[next] != RUNNING && states[next] != EXITED))) {
		enum state why = random_below(&machine->seed, 150)
					 ? reasons[random_below(&machine->seed, 4)]
					 : EXITED;

		write_switch(machine, core, *running, next, *running ? why : ASLEEP);
		states[*running] = *running ? why : ASLEEP;
		states[next] = next ? RUNNING : ASLEEP;
		*running = next;
	}
	if (!*running || random_below(&machine->seed, 4))
		return;
	truth->is_sampled[machine->step][*running] = true;
	if (admit(machine, core, *running))
		tracker_sample(machine->tracker, moment_on(machine, core),
			       &(struct perf_sample){ .ip = 1, .pid = *running, .tid = *running });
}

static void run_machine(struct machine *machine)
{
	struct truth *truth = machine->truth;

	for (int32_t tid = 1; tid <= THREADS; tid++)
		tasks_add_existing(tracker_tasks(machine->tracker), tid, tid, "/app", "app");
	for (; machine->step < STEPS; machine->step++) {
		int step = machine->step;

		if (step) {
			memcpy(truth->states[step], truth->states[step - 1],
			       sizeof(truth->states[step]));
			memcpy(truth->running[step], truth->running[step - 1],
			       sizeof(truth->running[step]));
		}
		for (int32_t core = 0; core < CORES; core++) {
			struct lossy_ring *ring = &machine->rings[core];

			if (machine->loses &&
			    random_below(&machine->seed, ring->is_full ? 15 : 90) == 0)
				ring->is_full = !ring->is_full;
			run_core(machine, core);
		}
	}
	for (int32_t core = 0; core < CORES; core++) {
		if (!machine->rings[core].lost)
			continue;
		mark_unknown(machine, core);
		tracker_gap(machine->tracker, moment_on(machine, core), machine->rings[core].lost);
	}
}

static void record_machine(struct machine *machine, const struct apc_output *output)
{
	struct intern images = { 0 };
	struct capture capture;
	struct error error;

	capture_init(&capture);
	images_init(&images);
	capture.facts.cores = CORES;
	capture.facts.scope = machine->system_wide ? SCOPE_SYSTEM : SCOPE_PROCESSES;
	capture.facts.duration_ns = STEPS * STEP_NS;

	struct apc_writer *writer = apc_writer_new(output, &capture, &images);

	machine->tracker =
		tracker_new((struct image_namer){ .images = &images }, apc_writer_sink(writer),
			    (struct tracker_options){ .system_wide = machine->system_wide,
						      .infer_switches = true });
	CHECK(apc_writer_start(writer, &error) == 0);
	run_machine(machine);
	CHECK(apc_writer_end_data(writer, &error) == 0 && apc_writer_finish(writer, &error) == 0);
	tracker_free(machine->tracker);
	apc_writer_free(writer);
	intern_free(&images);
	capture_free(&capture);
}

static struct thread_usage true_usage(const struct truth *truth, int32_t tid, int from, int to)
{
	struct thread_usage usage = { 0 };
	int64_t wait = 0;

	for (int step = from; step < to; step++) {
		enum state state = truth->states[step][tid];

		usage.samples += truth->is_sampled[step][tid];
		usage.time[SPAN_RUNNING] += state == RUNNING ? STEP_NS : 0;
		usage.time[SPAN_RUNNABLE] += state == RUNNABLE ? STEP_NS : 0;
		usage.time[SPAN_IO] += state == IN_IO ? STEP_NS : 0;
		usage.time[SPAN_SLEEPING] += state == ASLEEP ? STEP_NS : 0;
		wait = state == RUNNABLE ? wait + STEP_NS : 0;
		usage.runnable.longest = MAX(usage.runnable.longest, wait);
	}
	return usage;
}

static void check_thread(const struct machine *machine, const struct thread_usage *got, int from,
			 int to)
{
	struct thread_usage real = true_usage(machine->truth, got->thread->tid, from, to);

	CHECK(got->samples <= real.samples && got->runnable.longest <= real.runnable.longest);
	for (int state = 0; state < (machine->loses ? SPAN_UNKNOWN : SPAN_STATES); state++)
		CHECK(machine->loses ? got->time[state] <= real.time[state]
				     : got->time[state] == real.time[state]);
}

/* Outside the gaps nothing may be missing either, or a replay that reported nothing would pass. */
static void check_range(const struct machine *machine, const struct event_source *source, int from,
			int to)
{
	struct filter filter = { .from = from * STEP_NS,
				 .to = to == STEPS ? INT64_MAX : to * STEP_NS };
	int64_t unknown = 0, known_busy = 0, known_idle = 0;
	struct usage usage;
	struct view view;

	for (int step = from; step < to; step++) {
		for (int core = 0; core < CORES; core++) {
			if (machine->truth->is_unknown[step][core])
				unknown += STEP_NS;
			else if (machine->truth->running[step][core])
				known_busy += STEP_NS;
			else
				known_idle += STEP_NS;
		}
	}
	view_open(&view, source, &filter);
	replay_for(&view, usage_observer(&usage, &view));
	CHECK(view_losses(&view).unknown_ns == unknown);
	CHECK(usage.busy_ns == known_busy);
	CHECK(usage.idle_ns <= known_idle);
	CHECK((doubts_count(&view.doubts, DOUBT_GAP) > 0) == (unknown > 0));
	if (to - from == STEPS)
		CHECK(view_losses(&view).lost == (int64_t)machine->lost &&
		      machine->loses == (unknown > 0));
	vec_foreach(row, &usage.threads)
		if (!thread_is_idle(row->thread))
			check_thread(machine, row, from, to);
	usage_free(&usage);
	view_close(&view);
}

static void check_seed(uint64_t seed)
{
	struct machine machine = { .seed = seed,
				   .system_wide = seed % 2,
				   .loses = seed % 10 > 1,
				   .truth = xzalloc(1, sizeof(struct truth)) };
	struct apc_output output;
	struct error error;

	CHECK(apc_output_create(&output, "@F_@N", "gaps", false, &error) == 0);
	record_machine(&machine, &output);

	struct apc_reader *reader = apc_reader_open(output.path, &error);

	CHECK(reader);
	for (int i = 0; reader && i < 12; i++) {
		int from = i ? (int)random_below(&machine.seed, STEPS) : 0;
		int to = i ? from + 1 + (int)random_below(&machine.seed, STEPS - from) : STEPS;

		check_range(&machine, apc_reader_source(reader), from, to);
	}
	apc_reader_close(reader);
	apc_output_discard(&output);
	free(machine.truth);
}

int main(void)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++)
		check_seed(seed);
	return check_status();
}
