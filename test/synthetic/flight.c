/*
 * Makes up a seeded recording, and writes it twice: all of it as whole.apc, and its end as
 * snapshot.apc, through a flight recorder's history. Events come as late as a recorder's do.
 *
 * Usage: flight SEED
 *
 * It prints the time in whole.apc at which the snapshot begins, and the one that was asked for.
 */
#include "../unit/check.h"
#include "gator-record/history/excerpt.h"

#include <err.h>

enum { CORES_MOST = 4, THREADS = 24, TIDS = 40, FILES = 6, DEPTH_MAX = 4 };
enum { MEMORY, FREQUENCY, BYTES, FAULTS, HITS, IDLE_STATE };
enum state { GONE, ASLEEP, READY, RUNNING };

/* An increment that is divided is rounded, which must not show in a rate. */
#define FINE INT64_C(100000000)

#define TICK_NS   (100 * NS_PER_MS)
#define TIME_ZERO (1000 * NS_PER_SEC)

struct thread {
	enum state state;
	int32_t tid, pid;
	uint32_t image;
	int32_t client; /* plus one */
	int64_t birth;
	bool is_exiting;
};

struct core {
	struct thread *thread;
	int64_t since, gap_start; /* the latter is 0 outside a gap */
	int64_t faults;
};

struct late_wait {
	struct event event;
	struct location stack[DEPTH_MAX];
};

static struct machine {
	uint64_t seed;
	int64_t now, keep_ns;
	bool has_gaps, has_lost, holds_waits;
	struct thread threads[THREADS];
	int64_t tid_free_at[TIDS];
	struct core cores[CORES_MOST];
	int32_t clients;
	VEC(struct late_wait) late_waits;
	uint32_t figures[PROCESS_FIGURES];

	struct intern images;
	struct capture capture;
	struct apc_writer *writer;
	struct history history;
} machine;

static struct capture_facts *const facts = &machine.capture.facts;

static uint32_t below(uint32_t bound)
{
	return random_below(&machine.seed, bound);
}

static bool one_in(uint32_t chances)
{
	return below(chances) == 0;
}

static void emit_at(struct event event, int64_t time)
{
	event.time = time;
	apc_write(machine.writer, &event);
	history_add(&machine.history, &event);
}

static void emit(struct event event)
{
	emit_at(event, machine.now);
}

static void count(uint32_t counter, int32_t core, int32_t tid, int64_t value)
{
	emit((struct event){ .kind = EVENT_COUNTER,
			     .core = core,
			     .tid = tid,
			     .counter = { .index = counter, .value = value } });
}

static void announce(const struct thread *thread, enum thread_change change)
{
	char name[16];

	snprintf(name, sizeof(name), "name %" PRIu32, below(100));
	emit((struct event){ .kind = EVENT_THREAD,
			     .core = NO_CORE,
			     .tid = thread->tid,
			     .thread = { .change = change,
					 .pid = thread->pid,
					 .image = thread->image,
					 .name = name } });
}

static void give_stack(struct event *event, struct location *stack)
{
	event->sample.stack = stack;
	event->sample.depth = 1 + below(DEPTH_MAX);
	for (size_t i = 0; i < event->sample.depth; i++)
		stack[i] = (struct location){ .image = 2 + below(FILES), .offset = below(3) };
	if (one_in(3))
		stack[0] =
			(struct location){ .image = IMAGE_KERNEL, .offset = ~(uint64_t)below(9) };
}

static void release_waits(void)
{
	vec_foreach(late, &machine.late_waits) {
		late->event.sample.stack = late->stack;
		if (late->event.kind == EVENT_STRANGER)
			late->event.stranger = late->event.tid % 2 ? "odd" : "even";
		emit_at(late->event, late->event.time);
	}
	machine.late_waits.count = 0;
}

/* With --min-wait, these come after later switches. */
static void emit_wait(struct event event)
{
	struct late_wait *late =
		vec_push(&machine.late_waits, (struct late_wait){ .event = event });

	late->event.time = machine.now;
	if (event.kind != EVENT_STRANGER && !one_in(8))
		give_stack(&late->event, late->stack);
	if (!facts->has_wakeups || (event.kind == EVENT_WAIT && !late->event.sample.depth))
		machine.late_waits.count--;
	if (!machine.holds_waits)
		release_waits();
}

static void annotate(struct thread *thread, struct buffer *stream)
{
	struct slice bytes = { .data = stream->data, .size = stream->size };

	apc_write_external(machine.writer, thread->client - 1, bytes);
	history_add_annotations(&machine.history, thread->client - 1, bytes, machine.now);
	buffer_free(stream);
}

static void add_message(struct buffer *stream, enum annotation_code code, struct buffer *body,
			const char *text)
{
	buffer_add_text(body, text);
	pack(stream, code);
	pack_le32(stream, body->size);
	buffer_add(stream, body->data, body->size);
	buffer_free(body);
}

/* Counter 1 is an increment, and counter 2 a level. Only the first process describes them. */
static void greet(struct thread *thread, struct buffer *stream)
{
	struct buffer body = { 0 };

	thread->client = ++machine.clients;
	annotation_add_greeting(
		stream, (struct annotation_client){ .tid = thread->tid, .pid = thread->pid });
	pack(&body, TIME_ZERO + machine.now, 1, 2);
	add_message(stream, ANNOTATION_CHANNEL_NAME, &body, "channel");
	pack(&body, TIME_ZERO + machine.now, 2);
	add_message(stream, ANNOTATION_GROUP_NAME, &body, "group");
	for (int id = 1; id <= 2 && machine.clients == 1; id++) {
		pack(&body, id, 0, id, 1, 1, 1, 1, 0, 0, 0, 0, 0);
		pack_le32(&body, 0);
		buffer_add(&body, id == 1 ? "App\0Work\0" : "App\0Heap\0", sizeof("App\0Work\0"));
		add_message(stream, ANNOTATION_COUNTER, &body, "");
	}
}

/* Texts are sent up to a tick after they were made. */
static void speak(struct thread *thread)
{
	struct buffer stream = { 0 }, body = { 0 };
	int64_t clock = TIME_ZERO + machine.now - below(MIN(machine.now - thread->birth, TICK_NS));
	struct annotation_head value = { .clock = TIME_ZERO + machine.now,
					 .number = 1 + below(2),
					 .value = below(1000) * FINE };

	if (!thread->client)
		greet(thread, &stream);
	if (one_in(2)) {
		annotation_add_value(&stream, &value);
	} else if (one_in(2)) {
		annotation_add_marker(&stream, clock, "marker");
	} else {
		pack(&body, clock, 1);
		add_message(&stream, ANNOTATION_TEXT, &body, "text");
	}
	annotate(thread, &stream);
}

static struct thread *any_thread(enum state state)
{
	uint32_t first = below(THREADS);

	for (uint32_t i = 0; i < THREADS; i++)
		if (machine.threads[(first + i) % THREADS].state == state)
			return &machine.threads[(first + i) % THREADS];
	return NULL;
}

static bool process_lives(int32_t pid)
{
	array_foreach(thread, machine.threads)
		if (thread->state != GONE && thread->pid == pid && !thread->is_exiting)
			return true;
	return false;
}

/* Ids are used again, but not while their process lives, nor before its last figures are read. */
static void create(const struct thread *parent)
{
	struct thread *thread = any_thread(GONE);
	int32_t tid = 1 + (int32_t)below(TIDS - 1);

	if (!thread || machine.tid_free_at[tid] > machine.now || process_lives(tid))
		return;
	machine.tid_free_at[tid] = INT64_MAX;
	*thread = (struct thread){ .state = machine.now ? READY : ASLEEP,
				   .tid = tid,
				   .birth = machine.now,
				   .pid = parent && one_in(2) ? parent->pid : tid,
				   .image = parent ? parent->image : below(2 + FILES) };
	announce(thread, machine.now ? THREAD_LINKED : THREAD_EXISTED);
	if (machine.now)
		announce(thread, THREAD_NAMED);
	else
		emit_wait((struct event){
			.kind = EVENT_WAIT, .tid = tid, .sample.reason = 2 * below(2) });
}

static void leave(int32_t number, enum wait_reason reason)
{
	struct core *core = &machine.cores[number];
	struct thread *thread = core->thread;

	if (core->faults)
		count(FAULTS, number, thread->tid, core->faults);
	core->faults = 0;
	thread->state = reason == WAIT_PREEMPTED ? READY : ASLEEP;
	if (!thread->is_exiting) {
		emit_wait((struct event){ .kind = EVENT_WAIT, .core = number, .tid = thread->tid });
		return;
	}
	thread->state = GONE;
	machine.tid_free_at[thread->tid] = machine.now + 3 * NS_PER_SEC;
	if (thread->client)
		annotate(thread, &(struct buffer){ 0 });
}

static void switch_threads(int32_t number)
{
	struct core *core = &machine.cores[number];
	struct thread *incoming = one_in(6) ? NULL : any_thread(READY);
	enum wait_reason reason = core->thread ? below(WAIT_IO + 1) : WAIT_OTHER;

	if (core->thread)
		leave(number, reason);
	if (!incoming && facts->scope != SCOPE_SYSTEM)
		emit_wait((struct event){
			.kind = EVENT_STRANGER, .core = number, .tid = 100 + (int32_t)below(4) });
	core->thread = incoming;
	core->since = machine.now;
	if (incoming)
		incoming->state = RUNNING;
	emit((struct event){ .kind = EVENT_SWITCH,
			     .core = number,
			     .tid = incoming ? incoming->tid : IDLE_TID,
			     .outgoing = reason });
}

/* Half of the threads sleep for long. */
static void wake(int32_t core, const struct thread *waker)
{
	struct thread *thread = any_thread(ASLEEP);

	if (!thread || (thread->tid % 2 && !one_in(200)))
		return;
	thread->state = READY;
	emit_wait((struct event){ .kind = EVENT_WAKEUP,
				  .core = core,
				  .tid = thread->tid,
				  .sample.waker = { .kind = waker ? WAKER_THREAD : WAKER_TIMER,
						    .tid = waker ? waker->tid : 0 } });
}

static void sample(enum event_kind kind, int32_t core, const struct thread *thread)
{
	struct location stack[DEPTH_MAX];
	struct event event = { .kind = kind,
			       .core = core,
			       .tid = thread->tid,
			       .sample = { .pid = thread->pid,
					   .executable = thread->image,
					   .counter = FAULTS,
					   .amount = 1 + below(50) } };

	give_stack(&event, stack);
	emit(event);
}

static void change_life(struct thread *thread)
{
	/* After a gap, a new thread that never runs is not known to be ready. */
	if (one_in(2) && !machine.has_lost) {
		create(thread);
	} else if (one_in(3)) {
		announce(thread, THREAD_NAMED);
	} else if (one_in(3) && thread->image != IMAGE_KERNEL) {
		thread->image = 2 + below(FILES);
		announce(thread, THREAD_LINKED);
	} else if (any_thread(READY)) {
		thread->is_exiting = true;
		announce(thread, THREAD_EXITED);
	}
}

static void run(int32_t core, struct thread *thread)
{
	machine.cores[core].faults += below(20) * FINE;
	if (one_in(4))
		sample(one_in(4) ? EVENT_CHARGE : EVENT_SAMPLE, core, thread);
	else if (one_in(30))
		count(HITS, core, thread->tid, 1);
	else if (one_in(30) && !thread->is_exiting)
		speak(thread);
	else if (one_in(20) && !thread->is_exiting)
		change_life(thread);
}

static void begin_gap(struct core *core)
{
	core->gap_start = machine.now;
	machine.has_lost = true;
}

/* The kernel tells of a gap only as it ends. */
static void end_gap(int32_t number)
{
	struct core *core = &machine.cores[number];

	emit_at((struct event){ .kind = EVENT_LOSS,
				.core = number,
				.loss = { .length = machine.now - core->gap_start,
					  .lost = 1 + below(900) } },
		core->gap_start);
	if (core->thread)
		core->thread->state = core->thread->is_exiting ? GONE : ASLEEP;
	*core = (struct core){ 0 };
}

static void step(void)
{
	int32_t number = (int32_t)below(facts->cores);
	struct core *core = &machine.cores[number];

	if (core->gap_start && one_in(300))
		end_gap(number);
	else if (core->gap_start)
		return;
	else if (machine.has_gaps && one_in(1500))
		begin_gap(core);
	else if (one_in(number ? 6 : 100))
		switch_threads(number);
	else if (one_in(3))
		wake(number, core->thread);
	else if (one_in(400))
		emit((struct event){
			.kind = EVENT_IDLE, .core = number, .idle_state = (int32_t)below(3) - 1 });
	else if (one_in(900))
		emit((struct event){ .kind = EVENT_LOSS, .core = number, .loss.throttled = 1 });
	else if (core->thread)
		run(number, core->thread);
}

/* Only changes are stored. The last reading of a process comes after its end. */
static void poll_processes(bool is_last)
{
	static bool lived[TIDS];

	count(machine.figures[PROCESS_FAULTS], NO_CORE, 0, 0);
	for (int32_t pid = 1; pid < TIDS; pid++) {
		bool lives = process_lives(pid), is_new = lives && !lived[pid];

		if (is_new || (lives && (is_last || one_in(30))))
			count(machine.figures[PROCESS_RESIDENT], NO_CORE, pid, 1 + below(9000));
		if (is_new || (lives && one_in(10)))
			count(machine.figures[PROCESS_FAULTS], NO_CORE, pid, below(100) * FINE);
		if (lives ? is_last : lived[pid])
			count(machine.figures[PROCESS_FAULTS], NO_CORE, pid, 0);
		if (lived[pid] && !lives)
			machine.tid_free_at[pid] =
				MAX(machine.tid_free_at[pid], machine.now + 3 * NS_PER_SEC);
		lived[pid] = lives;
	}
}

/* Now and then a core's counts wait for its next switch. */
static void tick(bool is_last)
{
	if (!machine.now || one_in(25))
		count(MEMORY, 0, 0, below(5000));
	count(BYTES, 0, 0, machine.now ? below(1000) * FINE : 0);
	for (int32_t number = 0; number < facts->cores; number++) {
		struct core *core = &machine.cores[number];

		if (!machine.now || one_in(20))
			count(FREQUENCY, number, 0, 1000 + below(5));
		if (one_in(5) || core->gap_start)
			continue;
		count(FAULTS, number, core->thread ? core->thread->tid : IDLE_TID, core->faults);
		core->faults = 0;
	}
	poll_processes(is_last);
	release_waits();
	history_add_tick(&machine.history, machine.now,
			 machine.now - machine.keep_ns - TICK_REACH_NS);
}

static void add_counter(const char *name, enum counter_class class, bool per_cpu)
{
	struct capture_counter counter = { .name = name,
					   .event = NO_EVENT_CODE,
					   .style = style_plain("Test", name) };

	counter.style.class = class;
	counter.style.per_cpu = per_cpu;
	counter.style.display = class == CLASS_ABSOLUTE ? DISPLAY_AVERAGE : DISPLAY_ACCUMULATE;
	facts_add_counter(facts, &counter);
}

static void describe_machine(void)
{
	capture_init(&machine.capture);
	images_init(&machine.images);
	for (int i = 0; i < FILES; i++)
		intern_text(&machine.images, pool_printf(&facts->pool, "/no/such/file-%d", i));
	facts->producer = "gator-record " GATOR_VERSION;
	facts->cores = 1 + (int)below(CORES_MOST);
	facts->scope = one_in(2) ? SCOPE_SYSTEM : SCOPE_PROCESSES;
	facts->has_wakeups = facts->has_wait_stacks = !one_in(3);
	facts->sample_rate = 10;
	facts->monotonic = TIME_ZERO;
	add_counter("memory", CLASS_ABSOLUTE, false);
	add_counter("frequency", CLASS_ABSOLUTE, true);
	add_counter("bytes", CLASS_DELTA, false);
	add_counter("faults", CLASS_DELTA, true);
	add_counter("hits", CLASS_INCIDENT, true);
	add_counter(COUNTER_IDLE_STATE, CLASS_ABSOLUTE, true);
	facts->counters.items[FAULTS].has_charges = true;
	figure_foreach(figure, PROCESS_RESIDENT, PROCESS_FAULTS)
		machine.figures[figure] = facts_add_figure(facts, figure);
	machine.has_gaps = one_in(3);
	machine.holds_waits = one_in(2);
	machine.keep_ns = 300 * NS_PER_MS + below(3000) * NS_PER_MS;
}

static void begin_capture(struct apc_output *output, const char *name)
{
	struct error error;

	if (apc_output_create(output, name, "", false, &error) < 0)
		errx(1, "%s", error.cause);
	machine.writer = apc_writer_new(output, &machine.capture, &machine.images);
	if (apc_writer_start(machine.writer, &error) < 0)
		errx(1, "%s", error.cause);
}

static void end_capture(struct apc_output *output)
{
	struct error error;

	if (apc_writer_end_data(machine.writer, &error) < 0 ||
	    apc_writer_finish(machine.writer, &error) < 0)
		errx(1, "%s", error.cause);
	apc_writer_free(machine.writer);
	apc_output_close(output);
	losses_free(&machine.capture.losses);
	machine.capture.coverage = (struct coverage){ 0 };
}

static void record(void)
{
	int64_t end = 4 * NS_PER_SEC + below(4000) * NS_PER_MS;

	for (int i = 0; i < THREADS; i++)
		create(one_in(2) ? any_thread(ASLEEP) : NULL);
	for (int64_t next_tick = 0; next_tick <= end; machine.now += 1 + below(NS_PER_MS)) {
		if (machine.now < next_tick) {
			step();
			continue;
		}
		tick(false);
		next_tick += TICK_NS;
	}
	for (int32_t core = 0; core < facts->cores; core++)
		if (machine.cores[core].gap_start)
			end_gap(core);

	/* A counter's values are known to be threads' only once one is. */
	array_foreach(thread, machine.threads) {
		if (thread->state != GONE) {
			count(FAULTS, 0, thread->tid, 0);
			count(HITS, 0, thread->tid, 0);
		}
	}
	tick(true);
	facts->duration_ns = machine.now;
}

int main(int argc, char **argv)
{
	struct apc_output output;

	machine.seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
	describe_machine();
	history_init(&machine.history, facts, one_in(4) ? 24000 : 16000000);
	begin_capture(&output, "whole");
	record();
	end_capture(&output);

	int64_t wanted = machine.now - machine.keep_ns;
	int64_t start = excerpt_choose_start(&machine.history, wanted);

	facts->monotonic += start;
	facts->duration_ns -= start;
	facts->snapshot.trigger = facts->snapshot.cause = "test";
	begin_capture(&output, "snapshot");
	excerpt_tell(&machine.history, start,
		     &(struct excerpt_sink){ .events = apc_writer_sink(machine.writer),
					     .annotations = machine.writer },
		     &facts->snapshot);
	end_capture(&output);
	printf("%" PRId64 " %" PRId64 "\n", start, wanted);
	history_free(&machine.history);
	capture_free(&machine.capture);
	intern_free(&machine.images);
	vec_free(&machine.late_waits);
	return EXIT_SUCCESS;
}
