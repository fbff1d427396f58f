/* Seeded events come back from the reader as they went into the writer. Writes in ".". */
#include "apc/reader.h"
#include "apc/writer.h"
#include "check.h"

/* Enough events for several batches of frames. */
enum { EVENTS = 60000, CORES = 5, COUNTERS = 2, FILES = 200, DEPTH_MAX = 12 };

/* Events as lines of text, since the two sides number their images differently. */
struct transcript {
	const struct intern *images;
	struct buffer in_order, counters;
};

static void describe_thread(struct buffer *out, const struct intern *images,
			    const struct event *event)
{
	buffer_printf(out, " change %d", event->thread.change);
	if (event->thread.change == THREAD_NAMED)
		buffer_printf(out, " %s", event->thread.name);
	if (event->thread.change == THREAD_LINKED)
		buffer_printf(out, " %" PRId32 " %s", event->thread.pid,
			      intern_get(images, event->thread.image));
}

static void describe_stack(struct buffer *out, const struct intern *images,
			   const struct event *event)
{
	for (size_t i = 0; i < event->sample.depth; i++)
		buffer_printf(out, " %s+%" PRIx64, intern_get(images, event->sample.stack[i].image),
			      event->sample.stack[i].offset);
}

static void describe_wait(struct buffer *out, const struct intern *images,
			  const struct event *event)
{
	const struct waker *waker = &event->sample.waker;

	if (event->kind == EVENT_WAIT)
		buffer_printf(out, " %d", event->sample.reason);
	else
		buffer_printf(out, " %d %" PRId32 " %s", waker->kind, waker->tid,
			      waker->stranger ? waker->stranger : "ours");
	describe_stack(out, images, event);
}

static void describe_sample(struct buffer *out, const struct intern *images,
			    const struct event *event)
{
	buffer_printf(out, " %" PRId32 " %s", event->sample.pid,
		      intern_get(images, event->sample.executable));
	describe_stack(out, images, event);
}

static void transcribe(void *context, const struct event *event)
{
	struct transcript *transcript = context;
	struct buffer *out =
		event->kind == EVENT_COUNTER ? &transcript->counters : &transcript->in_order;

	/* The writer adds the idle thread's link. */
	if (event->kind == EVENT_THREAD && event->tid == IDLE_TID)
		return;
	buffer_printf(out, "\n%" PRId64 " kind %d core %" PRId32 " tid %" PRId32, event->time,
		      event->kind, event->core, event->tid);
	if (event->kind == EVENT_SAMPLE)
		describe_sample(out, transcript->images, event);
	else if (event->kind == EVENT_WAIT || event->kind == EVENT_WAKEUP)
		describe_wait(out, transcript->images, event);
	else if (event->kind == EVENT_STRANGER)
		buffer_printf(out, " %s", event->stranger);
	else if (event->kind == EVENT_THREAD)
		describe_thread(out, transcript->images, event);
	else if (event->kind == EVENT_SWITCH)
		buffer_printf(out, " %d", event->outgoing);
	else if (event->kind == EVENT_IDLE)
		buffer_printf(out, " %" PRId32, event->idle_state);
	else if (event->kind == EVENT_COUNTER)
		buffer_printf(out, " %" PRIu32 "=%" PRId64, event->counter.index,
			      event->counter.value);
}

/* Of any width from 0 to 64 bits. */
static uint64_t random_bits(uint64_t *seed)
{
	uint32_t shift = random_below(seed, 64);

	return *seed >> shift;
}

static void invent_sample(uint64_t *seed, struct event *event)
{
	static struct location stack[DEPTH_MAX];

	event->sample.pid = 1 + (int32_t)random_below(seed, INT32_MAX);
	event->sample.executable = random_below(seed, FILES);
	event->sample.stack = stack;
	event->sample.depth = 1 + random_below(seed, DEPTH_MAX);
	for (size_t i = 0; i < event->sample.depth; i++) {
		stack[i].image = random_below(seed, FILES);
		stack[i].offset = random_bits(seed);
	}
}

static const char *invent_name(uint64_t *seed)
{
	static const char *const names[] = { "", "worker", "two words", "\xff\n" };

	return names[random_below(seed, ARRAY_SIZE(names))];
}

/* Most stacks come again, and some are missing. */
static void invent_wait(uint64_t *seed, struct event *event)
{
	uint64_t stack_seed = random_below(seed, 300);

	if (stack_seed % 10)
		invent_sample(&stack_seed, event);
	if (event->kind == EVENT_WAIT) {
		event->sample.reason = random_below(seed, WAIT_IO + 1);
		return;
	}
	event->sample.waker.kind = random_below(seed, WAKER_KINDS);
	event->sample.waker.tid = (int32_t)random_below(seed, INT32_MAX);
	event->sample.waker.stranger = random_below(seed, 2) ? invent_name(seed) : NULL;
}

static struct event invent(uint64_t *seed, int64_t time)
{
	static const enum event_kind kinds[] = { EVENT_SAMPLE,  EVENT_SWITCH,  EVENT_THREAD,
						 EVENT_COUNTER, EVENT_IDLE,    EVENT_WAIT,
						 EVENT_WAKEUP,  EVENT_STRANGER };
	struct event event = { .kind = kinds[random_below(seed, ARRAY_SIZE(kinds))], .time = time };

	event.core = (int32_t)random_below(seed, CORES);
	event.tid = 1 + (int32_t)random_below(seed, INT32_MAX);
	if (event.kind == EVENT_SAMPLE) {
		invent_sample(seed, &event);
	} else if (event.kind == EVENT_WAIT || event.kind == EVENT_WAKEUP) {
		invent_wait(seed, &event);
	} else if (event.kind == EVENT_STRANGER) {
		event.stranger = invent_name(seed);
	} else if (event.kind == EVENT_SWITCH) {
		event.outgoing = random_below(seed, WAIT_IO + 1);
	} else if (event.kind == EVENT_THREAD) {
		event.core = NO_CORE;
		event.thread.change = THREAD_LINKED + random_below(seed, 3);
		event.thread.pid = event.tid / 2;
		event.thread.image = random_below(seed, FILES);
		event.thread.name = invent_name(seed);
	} else if (event.kind == EVENT_COUNTER) {
		event.tid = random_below(seed, 2) ? event.tid : 0;
		event.counter.index = random_below(seed, COUNTERS);
		event.counter.value = (int64_t)random_bits(seed);
	} else {
		event.tid = 0;
		event.idle_state = (int32_t)random_below(seed, 4) - 1;
	}
	return event;
}

static void describe_capture(struct capture *capture, struct intern *images)
{
	static const char *const names[COUNTERS] = { "first", "second" };

	struct capture_facts *facts = &capture->facts;

	capture_init(capture);
	facts->target = "board";
	facts->cores = CORES;
	facts->scope = SCOPE_COMMAND;
	facts->stop_reason = STOP_EXIT;
	array_foreach(name, names)
		facts_add_counter(facts,
				  &(struct capture_counter){ .name = *name,
							     .event = NO_EVENT_CODE,
							     .style = style_plain(*name, "") });

	/* Addresses of any width are made up, so many of the kernel's fall in these. */
	modules_add(
		&facts->modules,
		(struct kernel_module){ .name = "high", .start = 1ULL << 40, .size = 1ULL << 62 });
	modules_add(&facts->modules,
		    (struct kernel_module){ .name = "low", .start = 0x100, .size = 1ULL << 30 });
	images_init(images);
	while (intern_count(images) < FILES)
		intern_text(images, pool_printf(&facts->pool, "/lib/%zu.so", intern_count(images)));
}

static _Noreturn void give_up(const struct error *error)
{
	fprintf(stderr, "%s\n", error->cause);
	exit(EXIT_FAILURE);
}

/* Returns the time of the last event. */
static int64_t write_capture(const struct apc_output *output, uint64_t seed, enum buffer_mode mode,
			     struct transcript *written)
{
	struct capture capture;
	struct intern images = { 0 };
	struct error error;
	int64_t time = 0;

	describe_capture(&capture, &images);
	capture.settings.buffer_mode = mode;
	written->images = &images;
	struct apc_writer *writer = apc_writer_new(output, &capture, &images);

	CHECK(apc_writer_start(writer, &error) == 0);
	for (int i = 0; i < EVENTS; i++) {
		time += 1 + random_below(&seed, 1000000);
		struct event event = invent(&seed, time);

		transcribe(written, &event);
		apc_write(writer, &event);
		if (i % 25000 == 0)
			CHECK(apc_writer_flush(writer, &error) == 0);
	}

	struct event loss = {
		.kind = EVENT_LOSS, .core = 3, .time = time, .loss = { .lost = 17, .throttled = 2 }
	};

	transcribe(written, &loss);
	apc_write(writer, &loss);
	CHECK(apc_writer_end_data(writer, &error) == 0);
	CHECK(apc_writer_finish(writer, &error) == 0);
	written->images = NULL;
	apc_writer_free(writer);
	intern_free(&images);
	capture_free(&capture);
	return time;
}

static void check_same(struct buffer *got, struct buffer *wanted)
{
	const char *a = buffer_text(got), *b = buffer_text(wanted);
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	CHECK(same > EVENTS && a[same] == b[same]);
	if (a[same] != b[same])
		fprintf(stderr, "got \"%.80s\", not \"%.80s\"\n", a + same, b + same);
	buffer_free(got);
}

static void round_trip(uint64_t seed, enum buffer_mode mode)
{
	struct transcript written = { 0 };
	struct apc_output output;
	struct error error;

	if (apc_output_create(&output, "@F_@N", "round-trip", false, &error) < 0)
		give_up(&error);
	int64_t end = write_capture(&output, seed, mode, &written);
	struct apc_reader *reader = apc_reader_open(output.path, &error);

	if (!reader)
		give_up(&error);

	const struct event_source *source = apc_reader_source(reader);
	const struct capture_facts *facts = &source->capture->facts;
	const struct losses *losses = &source->capture->losses;
	struct event_query query = query_for(ALL_EVENTS);
	struct doubts doubts = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		struct transcript read = { .images = source->images };

		event_source_read(source, &query,
				  (struct event_sink){ .take = transcribe, .context = &read },
				  &doubts);
		check_same(&read.in_order, &written.in_order);
		check_same(&read.counters, &written.counters);
	}
	CHECK(!doubts.all.count && !source->capture->doubts.all.count);
	CHECK(facts->complete && facts->duration_ns == end);
	CHECK(facts->cores == CORES && facts->counters.count == COUNTERS);
	CHECK(facts->scope == SCOPE_COMMAND && facts->stop_reason == STOP_EXIT);
	CHECK(losses->cores.count == CORES && losses->cores.items[3].lost == 17 &&
	      losses->cores.items[3].throttled == 2);
	apc_reader_close(reader);
	apc_output_close(&output);
	buffer_free(&written.in_order);
	buffer_free(&written.counters);
}

int main(void)
{
	round_trip(1, BUFFER_STREAMING);
	round_trip(2, BUFFER_MEDIUM);
	return check_status();
}
