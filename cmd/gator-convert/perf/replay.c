#include "gator-convert/perf/replay.h"

#include "unwind/frame.h"

#define RECORDS_BETWEEN_SWEEPS (64 * KIB)

/* A thread goes on running, and being sampled, for a moment after the record of its exit. */
#define EXIT_GRACE_NS NS_PER_SEC

static void pass_on(void *context, const struct event *event)
{
	struct replay *replay = context;

	if (event_has_stack(event)) {
		recorded_images_observe(replay->images, event);
		kernel_needs_observe(&replay->kernel.needs, event);
	}

	/* A damaged count must not overflow the capture's total. */
	if (event->kind == EVENT_LOSS && event->loss.lost > INT32_MAX) {
		struct event loss = *event;

		loss.loss.lost = INT32_MAX;
		event_emit(&replay->sink, &loss);
		return;
	}

	/* The tracker makes a switch of an exit, whether or not there are any others. */
	if (event->kind != EVENT_SWITCH || replay->switches.source != SWITCHES_NONE)
		event_emit(&replay->sink, event);
}

static bool is_delayed(const struct recording *recording)
{
	bool has_dummy = false, samples_from_exec = false;

	vec_foreach(event, &recording->events) {
		has_dummy |= event->attr.enable_on_exec && event_is_dummy(event);
		samples_from_exec |= event->attr.enable_on_exec && !event_is_dummy(event);
	}
	return has_dummy && !samples_from_exec;
}

/*
 * With --all-cpus or --delay, perf follows threads for a while before it starts to sample. Only an
 * event that fires all the time shows when that was.
 */
static uint64_t find_start(const struct replay *replay)
{
	const struct recording *recording = &replay->file->recording;
	const struct survey *survey = &replay->file->survey;
	uint64_t start = UINT64_MAX;

	for (size_t i = 0; i < recording->events.count; i++) {
		bool is_timer = replay->measures.uses.items[i].gives_samples &&
				replay->capture->facts.sample_rate;

		if (survey_of_event(survey, i).samples &&
		    (is_timer || &recording->events.items[i] == replay->switches.tracepoint))
			start = MIN(start, survey_of_event(survey, i).first);
	}
	if (start == UINT64_MAX || !(replay->switches.is_system_wide || is_delayed(recording)))
		return survey->first;
	return MAX(start, survey->first);
}

void replay_init(struct replay *replay, const struct perf_file *file, const struct options *options,
		 struct capture *capture)
{
	const struct recording *recording = &file->recording;

	replay->file = file;
	replay->capture = capture;
	replay->images = recorded_images_new(recording, options, file->modified_ns);
	replay->kernel.modules = &capture->facts.modules;
	measures_plan(&replay->measures, recording, &file->survey, &capture->facts);
	switches_plan(&replay->switches, recording, &file->survey);
	waits_plan(&replay->waits, recording, &replay->switches);
	replay->start = find_start(replay);
	stack_finder_init(&replay->stacks, recording, recorded_images_files(replay->images));
	replay->tracker = replay->switches.tracker = tracker_new(
		recorded_images_namer(replay->images),
		(struct event_sink){ .take = pass_on, .context = replay },
		(struct tracker_options){ .system_wide = replay->switches.is_system_wide,
					  .thumb_addresses = machine_is_arm(replay->stacks.machine),
					  .infer_switches =
						  replay->switches.source == SWITCHES_RECORDED });
}

void replay_free(struct replay *replay)
{
	tracker_free(replay->tracker);
	stack_finder_free(&replay->stacks);
	switches_free(&replay->switches);
	measures_free(&replay->measures);
	recorded_kernel_free(&replay->kernel);
	recorded_images_free(replay->images);
	vec_free(&replay->existing);
}

/* perf makes up records of what it finds in /proc, and gives them no time. */
static bool tells_what_existed(const struct stamped *stamped)
{
	const struct perf_event_header *record = stamped->record;

	return !stamped->stamp.time && record->type != PERF_RECORD_SAMPLE &&
	       !(record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC));
}

/* A process's first file is its program. */
static void add_existing_mapping(struct tasks *tasks, const struct perf_event_header *record)
{
	struct mapping_report report = { .time = STILL_MAPPED };

	if (!perf_parse_mapping(record, &report))
		return;
	struct task_process *process = tasks_process(tasks, report.pid);
	uint32_t image = maps_add(&process->maps, &tasks->namer, report);

	if (process->executable == IMAGE_UNKNOWN && report.path[0] == '/' && report.path[1] != '/')
		process->executable = image;
}

static void take_existing(struct replay *replay, const struct perf_event_header *record)
{
	struct existing_thread thread = { 0 };

	if (perf_record_is_mapping(record))
		add_existing_mapping(tracker_tasks(replay->tracker), record);
	if (record->type != PERF_RECORD_COMM)
		return;
	memcpy(&thread, record + 1, MIN(record->size - sizeof(*record), sizeof(thread) - 1));
	if (thread.pid > 0 && thread.tid > 0)
		vec_push(&replay->existing, thread);
}

/* Only now are their programs known, since a thread's name comes before its mappings. */
static void begin(struct replay *replay)
{
	struct tasks *tasks = tracker_tasks(replay->tracker);

	vec_foreach(thread, &replay->existing) {
		uint32_t program = tasks_process(tasks, thread->pid)->executable;

		tasks_add_existing(
			tasks, thread->pid, thread->tid,
			program > IMAGE_UNKNOWN ? intern_get(tasks->namer.images, program) : "",
			thread->name);
	}
	vec_free(&replay->existing);
	replay->has_begun = true;
}

static void charge(struct replay *replay, struct moment at, const struct perf_sample *sample,
		   const struct amount *amount)
{
	tracker_charge(replay->tracker, at, sample, amount->counter, amount->value);
	event_emit(&replay->sink, &(struct event){ .kind = EVENT_COUNTER,
						   .core = at.core,
						   .tid = MAX(sample->tid, IDLE_TID),
						   .time = at.time,
						   .counter = { .index = amount->counter,
								.value = amount->value } });
}

static void find_stack(struct replay *replay, struct perf_sample *sample, bool is_sample)
{
	struct stack_finder *stacks = &replay->stacks;
	struct walk_end end = stack_finder_walk(
		stacks, tasks_maps(tracker_tasks(replay->tracker), sample->pid), sample);

	stacks->stacks++;
	if (is_sample)
		cuts_add_to_losses(&stacks->cuts, end, replay_images(replay),
				   &replay->capture->losses);
	else
		cuts_add(&stacks->cuts, end);
}

static void take_sample(struct replay *replay, struct moment at, const struct stamped *stamped)
{
	const struct recorded_event *event = &replay->file->recording.events.items[stamped->event];
	struct perf_sample sample;

	if (!perf_parse_sample(stamped->record, &event->layout, &sample)) {
		replay->unparsed++;
		return;
	}
	bool is_sample = measures_weigh(&replay->measures, stamped->event, &sample);

	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		find_stack(replay, &sample, is_sample);
	waits_take_sample(&replay->waits, at, event, &sample);
	switches_take_sample(&replay->switches, at, event, &sample);
	if (is_sample)
		tracker_sample(replay->tracker, at, &sample);
	vec_foreach(amount, &replay->measures.amounts)
		charge(replay, at, &sample, amount);
}

/* simpleperf gives times to the records that it makes up, and old kernels do not flag an exec. */
static void expect_program(struct replay *replay, int32_t pid)
{
	struct task_process *process = idmap_get(&tracker_tasks(replay->tracker)->processes, pid);

	if (process && process->executable <= IMAGE_UNKNOWN)
		process->awaits_executable = true;
}

void replay_take(struct replay *replay, const struct stamped *stamped)
{
	const struct perf_event_header *record = stamped->record;
	uint64_t time = MAX(stamped->stamp.time, replay->start) - replay->start;

	if (recorded_kernel_take(&replay->kernel, record) || is_total_of_losses(stamped))
		return;
	if (!replay->has_begun && tells_what_existed(stamped)) {
		take_existing(replay, record);
		return;
	}
	if (!replay->has_begun)
		begin(replay);
	if (stamped->stamp.time < replay->start && perf_record_is_switch(record))
		return;

	struct moment at = switches_place(&replay->switches, stamped, (int64_t)time);

	if (perf_record_is_mapping(record))
		expect_program(replay, stamped->stamp.pid);
	if (record->type == PERF_RECORD_SAMPLE)
		take_sample(replay, at, stamped);
	else if (record->type == PERF_RECORD_LOST)
		switches_take_loss(&replay->switches, at, stamped);
	else
		tracker_record(replay->tracker, at, record, &stamped->stamp);
	if (++replay->records % RECORDS_BETWEEN_SWEEPS == 0)
		tasks_forget_exited(tracker_tasks(replay->tracker), at.time - EXIT_GRACE_NS);
}

/* A ring reports a loss only with its next record, so those at the very end are only in the total.
 */
void replay_finish(struct replay *replay)
{
	const struct survey *survey = &replay->file->survey;
	struct capture_facts *facts = &replay->capture->facts;
	struct moment end = { .time = facts->duration_ns, .previous = facts->duration_ns };

	if (survey->lost_in_all > survey->lost_in_rings)
		tracker_gap(replay->tracker, end, survey->lost_in_all - survey->lost_in_rings);
	facts->cores = MAX(facts->cores, (int)replay->switches.cores.count);
	end.previous = 0;
	for (end.core = 0; replay->switches.source != SWITCHES_NONE && end.core < facts->cores;
	     end.core++)
		if (replay->switches.is_system_wide &&
		    !switches_watch_core(&replay->switches, end.core) &&
		    !cpu_set_has(&survey->heard_from, end.core))
			tracker_gap(replay->tracker, end, 0);
}
