#include "apc/protocol.h"
#include "apc/reader-internal.h"

/* What opening learns from its pass. */
struct first_pass {
	struct survey survey;
	struct coverage coverage;
	VEC(struct event) losses; /* that perf's records tell of */
};

static void keep_thread_event(struct apc_reader *reader, const struct event *event)
{
	struct event *kept = vec_push(&reader->thread_events, *event);

	kept->thread.name = pool_strdup(&reader->capture.facts.pool, event->thread.name);
}

static void survey_reading(struct capture_counter *counter, const struct event *reading)
{
	counter->has_threads |= reading->tid > 0;
	counter->has_moved |= reading->counter.value != 0;
}

void survey_feed(struct survey *survey, const struct event *event)
{
	struct capture *capture = &survey->reader->capture;

	survey->latest = MAX(survey->latest, event->time);
	capture->facts.cores = MAX(capture->facts.cores, event->core + 1);
	survey->has_samples |= event->kind == EVENT_SAMPLE;
	survey->has_wait_reasons |= event->kind == EVENT_SWITCH && event->outgoing != WAIT_OTHER;
	if (event->kind == EVENT_COUNTER)
		survey_reading(&capture->facts.counters.items[event->counter.index], event);
}

static void learn_event(void *context, const struct event *event)
{
	struct first_pass *pass = context;
	struct apc_reader *reader = pass->survey.reader;

	survey_feed(&pass->survey, event);
	coverage_feed(&pass->coverage, event);
	if (event->kind == EVENT_LOSS && reader->perf)
		vec_push(&pass->losses, *event);
	else if (event->kind == EVENT_THREAD && reader->perf)
		keep_thread_event(reader, event);
}

static int compare_losses(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->core, b->core);
}

/* A gap is stored once its end is known, which is not in order of start. */
void reader_order_losses(struct capture *capture)
{
	struct losses *losses = &capture->losses;
	VEC(int64_t) ends = { 0 }; /* by core */

	vec_sort(&losses->timed, compare_losses);
	vec_foreach(loss, &losses->timed) {
		int64_t *end = vec_at(&ends, loss->core);

		vec_at(&losses->cores, loss->core);
		if (loss->loss.length && loss->time < *end) {
			doubts_add(&capture->doubts, DOUBT_FLAW,
				   "gaps that overlap others are ignored");
			loss->loss.length = 0;
		}
		*end = MAX(*end, loss->time + loss->loss.length);
	}
	vec_free(&ends);
}

/*
 * Without privilege gatord polls /proc, which has no samples, and does not say why a thread
 * stopped. Its summary says nosync, but so does that of gator.ko from Linux 4.2, which knows both.
 */
static bool was_polled(const struct survey *survey)
{
	const struct apc_reader *reader = survey->reader;

	return !reader->perf && facts_attribute(&reader->capture.facts, "nosync") &&
	       !survey->has_samples && !survey->has_wait_reasons;
}

void survey_conclude(const struct survey *survey, struct doubts *doubts)
{
	struct apc_reader *reader = survey->reader;
	struct capture_facts *facts = &reader->capture.facts;

	if (was_polled(survey))
		facts->no_preemptions = facts->no_io_waits = facts->no_samples = true;
	if (reader->perf)
		perf_frames_conclude(reader->perf, &reader->capture, doubts);
}

static void survey_events(struct apc_reader *reader)
{
	struct capture *capture = &reader->capture;
	struct first_pass pass = { .survey.reader = reader };
	bool knows_duration = capture->facts.duration_ns >= 0;
	struct event_query query =
		query_for(knows_duration ? EVENT_BIT(EVENT_COUNTER)
					 : ALL_EVENTS & ~(WHOLE_STACKS | PROBE_READINGS));

	reader_order_losses(capture);
	reader_pass(reader, &query, (struct event_sink){ .take = learn_event, .context = &pass },
		    &capture->doubts);
	if (!knows_duration)
		capture->facts.duration_ns = pass.survey.latest;
	coverage_end(&pass.coverage, capture->facts.duration_ns);
	if (!knows_duration)
		capture->coverage = pass.coverage;
	vec_foreach(loss, &pass.losses) {
		losses_add(&capture->losses, loss);
		vec_push(&capture->losses.timed, *loss);
	}
	vec_free(&pass.losses);
	reader_order_losses(capture);
	survey_conclude(&pass.survey, &capture->doubts);
	if (doubts_count(&capture->doubts, DOUBT_DAMAGE))
		capture->facts.complete = false;
}

static void read_events(void *self, const struct event_query *query, struct event_sink sink,
			struct doubts *doubts)
{
	struct apc_reader *reader = self;

	if (reader->perf && query->wanted == EVENT_BIT(EVENT_THREAD)) {
		vec_foreach(event, &reader->thread_events)
			event_emit(&sink, event);
	} else {
		reader_pass(reader, query, sink, doubts);
	}
}

struct apc_reader *reader_new(const char *path, struct error *error)
{
	struct apc_reader *reader = xzalloc(1, sizeof(*reader));
	size_t length = strlen(path);

	while (length > 1 && path[length - 1] == '/')
		length--;
	reader->path = xstrndup(path, length);
	reader->layout.sizes = APC_SIZES_UNSTATED;
	capture_init(&reader->capture);
	images_init(&reader->images);
	idmap_put(&reader->image_by_cookie, COOKIE_KERNEL)->index = IMAGE_KERNEL;
	if (reader_load_files(reader, error) < 0 ||
	    apc_data_open(&reader->data, reader->path, error) < 0) {
		apc_reader_close(reader);
		return NULL;
	}
	if (reader->layout.perf_frames)
		reader->perf = perf_frames_new(reader);
	reader->annotations = annotations_new(&reader->capture);
	reader->scan.data = &reader->data;
	reader->source = (struct event_source){ .capture = &reader->capture,
						.images = &reader->images,
						.path = reader->path,
						.read = read_events,
						.self = reader };
	return reader;
}

struct apc_reader *apc_reader_open(const char *path, struct error *error)
{
	struct apc_reader *reader = reader_new(path, error);

	if (!reader)
		return NULL;
	reader_load_last_files(reader);
	reader_index(reader);
	reader_judge_ending(reader);
	reader->annotation_events =
		annotations_collect(reader->annotations, &reader->annotation_count);
	reader_doubt_skipped(reader, &reader->capture.doubts);
	reader->energy = energy_reader_open(reader->path, &reader->capture);
	survey_events(reader);
	reader->source.kernel_symbols = buffer_text(&reader->kallsyms);
	return reader;
}

void apc_reader_close(struct apc_reader *reader)
{
	if (!reader)
		return;
	vec_foreach(stream, &reader->streams)
		vec_free(&stream->frames);
	vec_free(&reader->streams);
	idmap_free(&reader->stream_by_key);
	vec_free(&reader->thread_events);
	perf_frames_free(reader->perf);
	annotations_free(reader->annotations);
	energy_reader_close(reader->energy);
	idmap_free(&reader->image_by_cookie);
	idmap_free(&reader->module_by_cookie);
	idmap_free(&reader->counter_by_key);
	idmap_free(&reader->process_part_by_key);
	buffer_free(&reader->kallsyms);
	intern_free(&reader->images);
	apc_data_close(&reader->data);
	extras_close(&reader->extras);
	vec_free(&reader->layout.keys);
	capture_free(&reader->capture);
	free(reader->path);
	free(reader);
}

const struct event_source *apc_reader_source(const struct apc_reader *reader)
{
	return &reader->source;
}

const struct apc_data *apc_reader_data(const struct apc_reader *reader)
{
	return &reader->data;
}

const struct apc_layout *apc_reader_layout(const struct apc_reader *reader)
{
	return &reader->layout;
}
