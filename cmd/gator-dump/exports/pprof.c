/* pprof's profile.proto, with names and lines filled in so that no binary is needed to read it. */
#include "cli/cli.h"
#include "gator-dump/analysis/positions.h"
#include "gator-dump/bytes.h"
#include "gator-dump/reports.h"
#include "util/text.h"

#include <stdio.h>
#include <unistd.h>

/* Field numbers, by message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_DEFAULT_TYPE = 14
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum { MAPPING_ID = 1, MAPPING_LIMIT = 3, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_START_LINE };

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };

struct pprof {
	struct buffer profile, message, inner; /* each is nested in the one before */
	struct intern strings;
	struct positions positions;
	struct labels labels;      /* pprof takes functions of one name for one */
	struct idmap function_ids; /* by function and file */
	struct idmap mapped_images;
	int64_t period_ns; /* 0 unless the timer took the samples */

	/* The samples come first. pprof adds up the values of equal stacks. */
	measure_list measures;
	VEC(struct profile) profiles;
};

static void add_number(struct buffer *out, int field, uint64_t value)
{
	bytes_add_varint(out, field << 3 | WIRE_VARINT);
	bytes_add_varint(out, value);
}

/* Empties `content`, ready for the next. */
static void add_bytes(struct buffer *out, int field, struct buffer *content)
{
	bytes_add_varint(out, field << 3 | WIRE_BYTES);
	bytes_add_varint(out, content->size);
	buffer_add(out, content->data, content->size);
	content->size = 0;
}

static void add_string(struct pprof *pprof, struct buffer *out, int field, const char *text)
{
	add_number(out, field, intern_text(&pprof->strings, text));
}

static void add_type(struct pprof *pprof, int field, const char *name, const char *unit)
{
	add_string(pprof, &pprof->message, TYPE_NAME, name);
	add_string(pprof, &pprof->message, TYPE_UNIT, unit);
	add_bytes(&pprof->profile, field, &pprof->message);
}

static void add_measure_type(struct pprof *pprof, const struct measure *measure, bool is_default)
{
	const char *units = measure_units(measure);
	char *name = measure_short_name(measure);

	add_type(pprof, PROFILE_SAMPLE_TYPE, name,
		 text_equal(units, "ns") ? "nanoseconds" : "count");
	if (is_default)
		add_string(pprof, &pprof->profile, PROFILE_DEFAULT_TYPE, name);
	free(name);
}

static bool are_alike(const struct measure *a, const struct measure *b)
{
	if (a->counter && b->counter)
		return counters_are_alike(a->counter, b->counter);
	return a->time && a->time == b->time;
}

static void add_header(struct pprof *pprof, const struct dump *dump)
{
	const struct measure *chosen = &dump->view.measure;

	add_type(pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
	if (pprof->period_ns) {
		add_type(pprof, PROFILE_SAMPLE_TYPE, "cpu", "nanoseconds");
		add_type(pprof, PROFILE_PERIOD_TYPE, "cpu", "nanoseconds");
		add_number(&pprof->profile, PROFILE_PERIOD, pprof->period_ns);
	}
	vec_foreach(measure, &pprof->measures)
		if (!measure_is_samples(measure))
			add_measure_type(pprof, measure, are_alike(measure, chosen));

	/* Otherwise pprof would show the last. */
	if (measure_is_samples(chosen) && pprof->measures.count > 1)
		add_string(pprof, &pprof->profile, PROFILE_DEFAULT_TYPE,
			   pprof->period_ns ? "cpu" : "samples");
	add_number(&pprof->profile, PROFILE_TIME,
		   add_saturating(dump->view.facts->wall_clock, dump->view.from));
	add_number(&pprof->profile, PROFILE_DURATION, view_length(&dump->view));
}

static void add_label(struct pprof *pprof, const char *key, int field, uint64_t value)
{
	add_string(pprof, &pprof->inner, LABEL_KEY, key);
	add_number(&pprof->inner, field, value);
	add_bytes(&pprof->message, SAMPLE_LABEL, &pprof->inner);
}

static void add_values(struct pprof *pprof, const struct measure *own, int64_t weight)
{
	vec_foreach(measure, &pprof->measures) {
		int64_t value = measure == own ? weight : 0;

		add_number(&pprof->message, SAMPLE_VALUE, value);
		if (measure_is_samples(measure) && pprof->period_ns)
			add_number(&pprof->message, SAMPLE_VALUE, value * pprof->period_ns);
	}
}

static void add_sample(struct pprof *pprof, const struct profile *profile, struct tally tally)
{
	const struct stacks *stacks = &profile->view->stacks;
	const struct thread *thread = tally.thread;

	stack_foreach(frame, stacks, tally.stack) {
		uint32_t position = positions_add(&pprof->positions, stack_location(stacks, frame),
						  frame == tally.stack);

		bytes_add_varint(&pprof->inner, position + 1);
	}
	add_bytes(&pprof->message, SAMPLE_LOCATION, &pprof->inner);
	add_values(pprof, profile->measure, tally.weight);
	add_label(pprof, "thread", LABEL_TEXT, intern_text(&pprof->strings, thread->name));
	add_label(pprof, "process", LABEL_TEXT, intern_text(&pprof->strings, thread->leader->name));
	add_label(pprof, "pid", LABEL_NUMBER, thread->pid);
	add_label(pprof, "tid", LABEL_NUMBER, thread->tid);
	add_bytes(&pprof->profile, PROFILE_SAMPLE, &pprof->message);
}

static uint32_t file_of(struct pprof *pprof, struct source_line place)
{
	if (!place.file)
		return intern_text(&pprof->strings, "");
	char *path = source_line_path(place);
	uint32_t string = intern_text(&pprof->strings, path);

	free(path);
	return string;
}

static uint64_t function_id(struct pprof *pprof, const struct function *function,
			    uint32_t file_string)
{
	struct idmap_slot *slot =
		idmap_put(&pprof->function_ids, id_pair(function->index, file_string));

	if (!slot->index) {
		slot->index = pprof->function_ids.count;
		add_number(&pprof->inner, FUNCTION_ID, slot->index);
		add_string(pprof, &pprof->inner, FUNCTION_NAME,
			   pprof->labels.texts[function->index]);
		add_number(&pprof->inner, FUNCTION_FILE, file_string);
		add_number(&pprof->inner, FUNCTION_START_LINE, function->line);
		add_bytes(&pprof->profile, PROFILE_FUNCTION, &pprof->inner);
	}
	return slot->index;
}

/* Addresses are offsets in the file, so every image starts at zero. */
static void add_mapping(struct pprof *pprof, uint32_t image, const char *path)
{
	if (idmap_find(&pprof->mapped_images, image))
		return;
	idmap_put(&pprof->mapped_images, image);
	add_number(&pprof->message, MAPPING_ID, image + 1);
	add_number(&pprof->message, MAPPING_LIMIT, UINT64_MAX);
	add_string(pprof, &pprof->message, MAPPING_FILE, path);
	add_number(&pprof->message, MAPPING_HAS_FUNCTIONS, true);
	add_bytes(&pprof->profile, PROFILE_MAPPING, &pprof->message);
}

/* pprof takes the first mapping for the program. */
static void add_program_mapping(struct pprof *pprof, const struct dump *dump)
{
	for (uint32_t i = 0; i < intern_count(&pprof->positions.table); i++) {
		uint32_t image = positions_get(&pprof->positions, i).image;
		const char *path = intern_get(dump->view.source->images, image);

		if (*path == '/' && !strstr(path_base(path), ".so") && !image_is_jit_map(path)) {
			add_mapping(pprof, image, path);
			return;
		}
	}
}

static void add_location(struct pprof *pprof, const struct dump *dump, uint32_t number)
{
	struct location location = positions_get(&pprof->positions, number);
	const function_list *functions = positions_functions(&pprof->positions, number);

	add_mapping(pprof, location.image, intern_get(dump->view.source->images, location.image));
	add_number(&pprof->message, LOCATION_ID, number + 1);
	add_number(&pprof->message, LOCATION_MAPPING, location.image + 1);
	add_number(&pprof->message, LOCATION_ADDRESS, location.offset);
	for (size_t level = 0; level < functions->count; level++) {
		struct source_line place = symbols_source_line(dump->symbols, location, level);
		uint64_t id = function_id(pprof, functions->items[level], file_of(pprof, place));

		add_number(&pprof->inner, LINE_FUNCTION, id);
		add_number(&pprof->inner, LINE_NUMBER, place.line);
		add_bytes(&pprof->message, LOCATION_LINE, &pprof->inner);
	}
	add_bytes(&pprof->profile, PROFILE_LOCATION, &pprof->message);
}

static void encode(struct pprof *pprof, const struct dump *dump)
{
	intern_text(&pprof->strings, "");
	add_header(pprof, dump);

	vec_foreach(profile, &pprof->profiles)
		for (size_t i = 0; i < profile_tally_count(profile); i++)
			add_sample(pprof, profile, profile_tally(profile, i));
	labels_make(&pprof->labels, symbols_functions(dump->symbols), LABEL_WHOLE);
	add_program_mapping(pprof, dump);
	for (uint32_t i = 0; i < intern_count(&pprof->positions.table); i++)
		add_location(pprof, dump, i);
	for (uint32_t i = 0; i < intern_count(&pprof->strings); i++) {
		text_add_printable(&pprof->message, intern_get(&pprof->strings, i));
		add_bytes(&pprof->profile, PROFILE_STRING, &pprof->message);
	}
}

static void gather(struct pprof *pprof, struct dump *dump)
{
	struct view *view = &dump->view;
	VEC(struct observer) observers = { 0 };

	vec_push(&pprof->measures, MEASURE_SAMPLES);
	if (view->measure.time || (view->measure.counter && view->measure.per_sample))
		vec_push(&pprof->measures, view->measure);
	measures_add_charged(&pprof->measures, view->facts);
	vec_at(&pprof->profiles, pprof->measures.count - 1);
	for (size_t i = 0; i < pprof->measures.count; i++) {
		const struct measure *measure = &pprof->measures.items[i];

		dump_show_measure(dump, measure);
		vec_push(&observers, profile_observer_by(&pprof->profiles.items[i], view, measure));
	}
	replay_source(view,
		      (struct observers){ .items = observers.items, .count = observers.count });
	vec_free(&observers);
}

int export_pprof(struct dump *dump)
{
	int rate = dump->view.facts->sample_rate;
	struct pprof pprof = { .positions.symbols = dump->symbols,
			       .period_ns = rate ? NS_PER_SEC / rate : 0 };

	if (isatty(STDOUT_FILENO))
		cli_usage_error("pprof's format is binary; name a file with -o");
	gather(&pprof, dump);
	encode(&pprof, dump);
	bytes_add_gzip(&pprof.message, &pprof.profile);
	fwrite(pprof.message.data, 1, pprof.message.size, stdout);
	vec_foreach(profile, &pprof.profiles)
		profile_free(profile);
	vec_free(&pprof.profiles);
	measures_free(&pprof.measures);
	buffer_free(&pprof.profile);
	buffer_free(&pprof.message);
	buffer_free(&pprof.inner);
	intern_free(&pprof.strings);
	positions_free(&pprof.positions);
	labels_free(&pprof.labels);
	idmap_free(&pprof.function_ids);
	idmap_free(&pprof.mapped_images);
	return EXIT_SUCCESS;
}
