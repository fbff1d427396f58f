/*
 * The reader as a source of samples: ranges, and stacks by number. The samples are chosen to be
 * hard on it, with ids and offsets that are packed as the end of a stack is.
 */
#include "check.h"

#include "apc/reader.h"
#include "apc/writer.h"

enum { SAMPLES = 200000, STEP_NS = 1000, CORES = 2, FILES = 200, DEPTH_MAX = 12 };

struct invented {
	int32_t tid;
	size_t depth;
	struct location stack[DEPTH_MAX];
};

/* Half repeat a few stacks, and the rest are enough to fill the reader's cache. */
static struct invented sample_at(int64_t index)
{
	static const uint64_t offsets[] = { 1,      1,          2,
					    0x81,   0xff,       0x4000,
					    0x7fff, UINT64_MAX, UINT64_C(1) << 63 };
	uint64_t seed = index % 4 < 2 ? index % 50 : index;
	struct invented sample = { .tid = 1 + (int32_t)random_below(&seed, 2) * 128 };

	sample.depth = 1 + random_below(&seed, DEPTH_MAX);
	for (size_t i = 0; i < sample.depth; i++) {
		sample.stack[i].image = random_below(&seed, random_below(&seed, 2) ? 3 : FILES);
		sample.stack[i].offset = offsets[random_below(&seed, ARRAY_SIZE(offsets))];
	}
	return sample;
}

static void write_capture(const struct apc_output *output, const struct intern *images)
{
	struct capture capture;
	struct error error;

	capture_init(&capture);
	capture.facts.cores = CORES;
	capture.facts.duration_ns = (int64_t)SAMPLES * STEP_NS;

	struct apc_writer *writer = apc_writer_new(output, &capture, images);

	CHECK(apc_writer_start(writer, &error) == 0);
	for (int64_t i = 0; i < SAMPLES; i++) {
		struct invented sample = sample_at(i);

		apc_write(writer, &(struct event){ .kind = EVENT_SAMPLE,
						   .core = (int32_t)(i % CORES),
						   .tid = sample.tid,
						   .time = i * STEP_NS,
						   .sample = { .pid = 1,
							       .stack = sample.stack,
							       .depth = sample.depth } });
	}
	CHECK(apc_writer_end_data(writer, &error) == 0 && apc_writer_finish(writer, &error) == 0);
	apc_writer_free(writer);
	capture_free(&capture);
}

struct reading {
	const struct intern *written_images, *read_images;
	struct event_query query;
	int64_t before, inside, after;
};

static bool is_same_image(const struct reading *reading, struct location got,
			  struct location wanted)
{
	return text_equal(intern_get(reading->read_images, got.image),
			  intern_get(reading->written_images, wanted.image));
}

static bool is_kernels_entry(const struct invented *sample, size_t i)
{
	return i + 1 < sample->depth && sample->stack[i].image == IMAGE_KERNEL &&
	       sample->stack[i + 1].image != IMAGE_KERNEL;
}

static void check_stack(const struct reading *reading, uint32_t number,
			const struct invented *wanted)
{
	const struct stacks *stacks = reading->query.stacks;
	size_t i = 0;

	stack_foreach(frame, stacks, number) {
		struct location got = stack_location(stacks, frame);

		if (i == wanted->depth) {
			CHECK(!"the stack is too deep");
			return;
		}
		bool is_exact =
			!i || is_kernels_entry(wanted, i - 1) || is_kernels_entry(wanted, i);

		CHECK(is_same_image(reading, got, wanted->stack[i]) &&
		      got.offset == wanted->stack[i].offset - !is_exact);
		i++;
	}
	CHECK(i == wanted->depth);
}

static void take(void *context, const struct event *event)
{
	struct reading *reading = context;

	if (event->kind != EVENT_SAMPLE)
		return;
	struct invented wanted = sample_at(event->time / STEP_NS);

	CHECK(event->tid == wanted.tid && event->sample.pid == 1);
	CHECK(is_same_image(reading, event->sample.stack[0], wanted.stack[0]));
	if (event->time < reading->query.from) {
		reading->before++;
	} else if (event->time >= reading->query.to) {
		reading->after++;
	} else {
		reading->inside++;
		check_stack(reading, event->sample.number, &wanted);
	}
}

static struct reading read_range(const struct event_source *source, const struct intern *images,
				 unsigned also, int64_t first, int64_t end)
{
	struct stacks stacks = { 0 };
	struct doubts doubts = { 0 };
	struct reading reading = { .written_images = images,
				   .read_images = source->images,
				   .query = { .wanted =
						      EVENT_BIT(EVENT_SAMPLE) | WHOLE_STACKS | also,
					      .from = first * STEP_NS,
					      .to = end * STEP_NS,
					      .stacks = &stacks } };

	event_source_read(source, &reading.query,
			  (struct event_sink){ .take = take, .context = &reading }, &doubts);
	CHECK(!doubts.all.count && reading.inside == end - first);
	stacks_free(&stacks);
	doubts_free(&doubts);
	reading.query.stacks = NULL;
	return reading;
}

int main(void)
{
	struct intern images = { 0 };
	struct apc_output output;
	struct error error;
	char path[32];

	images_init(&images);
	while (intern_count(&images) < FILES) {
		snprintf(path, sizeof(path), "/lib/%zu.so", intern_count(&images));
		intern_text(&images, path);
	}
	CHECK(apc_output_create(&output, "@F_@N", "source", false, &error) == 0);
	write_capture(&output, &images);

	struct apc_reader *reader = apc_reader_open(output.path, &error);

	CHECK(reader != NULL);
	if (reader) {
		const struct event_source *source = apc_reader_source(reader);
		struct reading part = read_range(source, &images, 0, 150001, 150100);

		CHECK(part.before < SAMPLES / 10 && part.after >= CORES &&
		      part.after < SAMPLES / 10);
		CHECK(read_range(source, &images, EARLIER_SAMPLES, 20001, 20100).before == 20001);
		read_range(source, &images, 0, 0, SAMPLES);
	}
	apc_reader_close(reader);
	apc_output_close(&output);
	intern_free(&images);
	return check_status();
}
