/* Gives the perf records in gatord's captures their meaning. */
#include "apc/perf-fields.h"
#include "apc/perf-increases.h"
#include "machine/trace-format.h"
#include "perf/switch-states.h"
#include "perf/tracker.h"
#include "util/text.h"

/* More samples than this of other threads after a core's last switch are no accident of timing. */
#define UNSCHEDULED_SAMPLES_MAX 10

struct attribute {
	int32_t key;
	uint32_t type;
	uint64_t config;
	struct perf_layout layout;
	bool stamps_records, excludes_kernel, is_inherited;
};

struct core_progress {
	int64_t latest;     /* the time of its last record */
	size_t unscheduled; /* samples of other threads since its last switch */
};

struct perf_frames {
	struct apc_reader *reader;
	VEC(struct attribute) attributes;
	struct idmap attribute_by_key, key_by_id;
	int64_t switch_tracepoint, idle_tracepoint;
	struct trace_field next_pid, prev_state, idle_state;
	struct switch_states states;
	struct perf_fields fields;

	/* What the first pass finds, and later ones only find again */
	struct intern identified; /* paths whose build id is known */
	VEC(struct capture_image) images;
	struct pool pool;
	bool saw_switch_in, switches_end_early;
	size_t strays; /* samples of events that have no attribute */

	/* For one pass */
	const struct delivery *delivery;
	struct tracker *tracker;
	struct increases increases;
	VEC(struct core_progress) cores;
	bool system_wide;
};

struct perf_frames *perf_frames_new(struct apc_reader *reader)
{
	struct perf_frames *perf = xzalloc(1, sizeof(*perf));

	perf->reader = reader;
	perf->fields.reader = reader;
	perf->switch_tracepoint = perf->idle_tracepoint = -1;
	return perf;
}

void perf_frames_free(struct perf_frames *perf)
{
	if (!perf)
		return;
	vec_free(&perf->attributes);
	idmap_free(&perf->attribute_by_key);
	idmap_free(&perf->key_by_id);
	perf_fields_free(&perf->fields);
	intern_free(&perf->identified);
	vec_free(&perf->images);
	pool_free(&perf->pool);
	free(perf);
}

static void learn_attribute(struct perf_frames *perf, const struct message *message)
{
	struct perf_event_attr attr = { 0 };

	memcpy(&attr, message->bytes.data, MIN(message->bytes.size, sizeof(attr)));
	idmap_put(&perf->attribute_by_key, (uint32_t)message->key)->index = perf->attributes.count;
	vec_push(&perf->attributes,
		 (struct attribute){ .key = message->key,
				     .type = attr.type,
				     .config = attr.config,
				     .layout = { .sample_type = attr.sample_type,
						 .read_format = attr.read_format,
						 .user_registers = attr.sample_regs_user },
				     .stamps_records = attr.sample_id_all,
				     .excludes_kernel = attr.exclude_kernel,
				     .is_inherited = attr.inherit });
}

static void learn_format(struct perf_frames *perf, const char *format)
{
	const char *uname = facts_attribute(&perf->reader->capture.facts, "uname");

	if (text_starts_with(format, "name: sched_switch\n") &&
	    trace_format_field(format, "next_pid", &perf->next_pid) &&
	    trace_format_field(format, "prev_state", &perf->prev_state)) {
		perf->switch_tracepoint = trace_format_id(format);
		perf->states = switch_states_read(format, uname);
	}
	if (text_starts_with(format, "name: cpu_idle\n") &&
	    trace_format_field(format, "state", &perf->idle_state))
		perf->idle_tracepoint = trace_format_id(format);
}

void perf_frames_learn(struct perf_frames *perf, const struct message *message)
{
	perf_fields_learn(&perf->fields, message);
	if (message->type == MESSAGE_PERF_ATTR)
		learn_attribute(perf, message);
	if (message->type == MESSAGE_PERF_FORMAT)
		learn_format(perf, message->text.data);
	if (message->type != MESSAGE_PERF_IDS)
		return;
	for (struct cursor in = cursor_over(message->bytes.data, message->bytes.size);
	     cursor_left(&in);) {
		uint64_t id = unpack(&in);

		idmap_put(&perf->key_by_id, id)->index = (uint32_t)unpack32(&in);
	}
}

static const struct attribute *attribute_of(const struct perf_frames *perf, uint64_t id)
{
	const struct idmap_slot *key = idmap_find(&perf->key_by_id, id);
	const struct idmap_slot *slot =
		key ? idmap_find(&perf->attribute_by_key, key->index) : NULL;

	return slot ? &perf->attributes.items[slot->index] : NULL;
}

/* gatord asks for a tracepoint's raw data only if it needs more than a count. */
static void find_fields(struct perf_frames *perf, struct doubts *doubts)
{
	vec_foreach(attribute, &perf->attributes)
		if (attribute->type == PERF_TYPE_TRACEPOINT &&
		    (attribute->layout.sample_type & PERF_SAMPLE_RAW) &&
		    (int64_t)attribute->config != perf->switch_tracepoint &&
		    (int64_t)attribute->config != perf->idle_tracepoint)
			perf_fields_add(&perf->fields, attribute->key, attribute->config, doubts);
}

void perf_frames_begin(struct perf_frames *perf, const struct delivery *delivery)
{
	const struct capture_facts *facts = &perf->reader->capture.facts;
	const char *wide = facts_attribute(facts, "perf.is_system_wide");
	const char *uname = facts_attribute(facts, "uname");

	if (delivery->is_first)
		find_fields(perf, delivery->doubts);
	perf->delivery = delivery;
	perf->increases = (struct increases){ .delivery = delivery };
	perf->system_wide = !wide || !text_equal(wide, "0");
	perf->strays = 0;
	perf->tracker = tracker_new(
		(struct image_namer){ .images = &perf->reader->images }, delivery->sink,
		(struct tracker_options){ .system_wide = perf->system_wide,
					  .thumb_addresses = uname && strstr(uname, " armv"),
					  .omits_losses = !delivery->is_first });
}

void perf_frames_end(struct perf_frames *perf)
{
	vec_foreach(core, &perf->cores)
		perf->switches_end_early |= core->unscheduled > UNSCHEDULED_SAMPLES_MAX;
	tracker_free(perf->tracker);
	increases_free(&perf->increases);
	vec_free(&perf->cores);
}

static bool takes_program_samples(const struct perf_frames *perf, const struct attribute *attribute)
{
	const struct capture_counter *counter = reader_counter(perf->reader, attribute->key);

	if (!(attribute->layout.sample_type & PERF_SAMPLE_IP))
		return false;
	if (counter)
		return counter->count > 0;
	return attribute->type == PERF_TYPE_SOFTWARE &&
	       attribute->config <= PERF_COUNT_SW_TASK_CLOCK;
}

void perf_frames_conclude(struct perf_frames *perf, struct capture *capture, struct doubts *doubts)
{
	struct capture_facts *facts = &capture->facts;

	facts->scope = perf->system_wide ? SCOPE_SYSTEM : SCOPE_PROCESSES;
	facts->no_io_waits = perf->switch_tracepoint < 0;
	facts->no_switches = !perf->saw_switch_in;
	facts->switches_end_early = perf->switches_end_early;
	facts->has_thread_timers = !perf->system_wide;
	vec_foreach(attribute, &perf->attributes)
		if (takes_program_samples(perf, attribute))
			facts->no_kernel_samples = attribute->excludes_kernel;
	vec_foreach(image, &perf->images)
		vec_push(&facts->images, *image);
	perf->images.count = 0;
	if (facts->no_switches)
		doubts_add(
			doubts, DOUBT_SWITCHES,
			"gatord did not record when threads started running, so running times are unavailable");
	else if (perf->switches_end_early)
		doubts_add(
			doubts, DOUBT_SWITCHES,
			"gatord's switches end before its samples, so running times after the last switch are unreliable");

	/* Samples cannot be held against running times that are not known. */
	if (perf->switches_end_early)
		capture->coverage = (struct coverage){ .is_known = true };
	if (perf->strays)
		doubts_add(doubts, DOUBT_UNREAD,
			   "perf samples of events that the capture does not describe skipped: %zu",
			   perf->strays);
}

static bool find_stamp(const struct perf_frames *perf, const struct perf_event_header *record,
		       struct perf_stamp *stamp)
{
	const struct attribute *attribute = attribute_of(perf, perf_record_id(record));

	return attribute && (record->type == PERF_RECORD_SAMPLE || attribute->stamps_records) &&
	       perf_parse_stamp(record, &attribute->layout, stamp);
}

int64_t perf_frames_time(const struct perf_frames *perf, const struct message *record)
{
	struct perf_stamp stamp;

	if (!find_stamp(perf, (const void *)record->bytes.data, &stamp) || !stamp.time ||
	    stamp.time > TIME_MAX)
		return NO_TIME;
	return MIN((int64_t)stamp.time - perf->reader->capture.facts.monotonic, TIME_MAX);
}

static struct message reading_at(struct moment at, int32_t tid, int32_t key, uint64_t value)
{
	return (struct message){ .time = at.time,
				 .core = at.core,
				 .tid = MAX(tid, 0),
				 .key = key,
				 .value = (int64_t)value };
}

/* What a reading adds to the one before belongs to the running thread. */
static void emit_reading(struct perf_frames *perf, struct moment at,
			 const struct attribute *attribute, const struct perf_sample *sample)
{
	const struct perf_reading *reading = &sample->reading;
	uint32_t owner = attribute->is_inherited
				 ? increases_owner(&perf->increases, sample->tid, sample->stream_id)
				 : NO_OWNER;

	for (size_t i = 0; reading->ids && i < reading->count; i++) {
		uint64_t id = reading->ids[i * reading->stride];
		uint64_t count = reading->values[i * reading->stride];
		const struct idmap_slot *slot = idmap_find(&perf->key_by_id, id);
		int32_t key = slot ? (int32_t)slot->index : 0;

		if (slot && reader_counter(perf->reader, key) &&
		    !perf_fields_have(&perf->fields, key))
			increases_feed(&perf->increases, reading_at(at, sample->tid, key, count),
				       id, owner);
	}
}

static void emit_values(struct perf_frames *perf, struct moment at,
			const struct attribute *attribute, const struct perf_sample *sample)
{
	uint64_t type = attribute->layout.sample_type;
	struct message own = reading_at(at, sample->tid, attribute->key, sample->period);

	if (type & PERF_SAMPLE_READ)
		emit_reading(perf, at, attribute, sample);
	if (perf_fields_have(&perf->fields, attribute->key))
		perf_fields_deliver(&perf->fields, perf->delivery, own, sample->raw);
	else if ((type & PERF_SAMPLE_PERIOD) && !(type & PERF_SAMPLE_READ))
		deliver_counter(perf->delivery, &own);
}

/* As a thread exits, the kernel gives its last counts. A short thread may have no others. */
static void on_last_reading(struct perf_frames *perf, struct moment at,
			    const struct perf_event_header *record, int32_t tid)
{
	const struct attribute *attribute = attribute_of(perf, perf_record_id(record));
	size_t count = perf_record_word_count(record);
	struct perf_sample sample = { .tid = tid };

	if (attribute && attribute->is_inherited &&
	    (attribute->layout.sample_type & PERF_SAMPLE_READ) && count &&
	    perf_parse_reading(perf_record_words(record) + 1, count - 1,
			       attribute->layout.read_format, &sample.reading))
		emit_reading(perf, at, attribute, &sample);
}

static void on_fork(struct perf_frames *perf, const struct perf_event_header *record)
{
	struct task_fork task;

	if (record->size < sizeof(*record) + sizeof(task))
		return;
	memcpy(&task, perf_record_words(record), sizeof(task));
	increases_note_fork(&perf->increases, task.tid);
}

static void on_tracepoint(struct perf_frames *perf, struct moment at, int64_t id, struct slice raw)
{
	if (id == perf->switch_tracepoint) {
		int32_t next = (int32_t)trace_field_value(&perf->next_pid, raw);
		uint64_t state = trace_field_value(&perf->prev_state, raw);

		switch_states_observe(&perf->states, state);
		enum wait_reason why = switch_states_reason(&perf->states, state);

		/*
		 * For one application the next thread is not traced, and its leaving goes unseen.
		 */
		if (!perf->system_wide && perf->saw_switch_in)
			tracker_expect_switch(perf->tracker, at.core, why);
		else
			tracker_switch(perf->tracker, at, perf->system_wide ? next : IDLE_TID, why);
		perf->saw_switch_in |= perf->system_wide;
		vec_at(&perf->cores, at.core)->unscheduled = 0;
	} else if (id == perf->idle_tracepoint) {
		int32_t state = (int32_t)trace_field_value(&perf->idle_state, raw);

		event_emit(&perf->delivery->sink, &(struct event){ .kind = EVENT_IDLE,
								   .core = at.core,
								   .tid = 0,
								   .time = at.time,
								   .idle_state = state });
	}
}

static void on_sample(struct perf_frames *perf, struct moment at, const struct message *message)
{
	const struct perf_event_header *record = (const void *)message->bytes.data;
	const struct attribute *attribute = attribute_of(perf, perf_record_id(record));
	struct perf_sample sample;

	if (!attribute) {
		perf->strays++;
		return;
	}
	if (!perf_parse_sample(record, &attribute->layout, &sample)) {
		doubt_damage(perf->delivery->doubts, message->offset);
		return;
	}
	emit_values(perf, at, attribute, &sample);
	if (takes_program_samples(perf, attribute)) {
		vec_at(&perf->cores, at.core)->unscheduled +=
			sample.tid != tracker_running(perf->tracker, at.core);
		tracker_sample(perf->tracker, at, &sample);
	} else if (attribute->type == PERF_TYPE_TRACEPOINT) {
		on_tracepoint(perf, at, (int64_t)attribute->config, sample.raw);
	}
}

static void learn_build_id(struct perf_frames *perf, const struct perf_event_header *record)
{
	struct mapping_report report = { 0 };
	size_t known = intern_count(&perf->identified);
	struct buffer path = { 0 };

	if (!perf_parse_mapping(record, &report) || !report.build_id.size ||
	    intern_text(&perf->identified, report.path) < known)
		return;
	text_add_printable(&path, report.path);
	vec_push(&perf->images,
		 (struct capture_image){ .path = pool_strdup(&perf->pool, buffer_text(&path)),
					 .build_id = text_hex(report.build_id.data,
							      report.build_id.size, &perf->pool) });
	buffer_free(&path);
}

static void on_record(struct perf_frames *perf, struct moment at, const struct message *message)
{
	const struct perf_event_header *record = (const void *)message->bytes.data;
	struct perf_stamp stamp = { 0 };
	struct core_progress *core = vec_at(&perf->cores, at.core);

	at.previous = core->latest;
	core->latest = MAX(core->latest, at.time);
	if (record->type == PERF_RECORD_LOST && at.time > at.previous)
		increases_note_gap(&perf->increases, at.core);
	if (record->type == PERF_RECORD_SAMPLE) {
		on_sample(perf, at, message);
		return;
	}
	if (record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE) {
		perf->saw_switch_in = true;
		vec_at(&perf->cores, at.core)->unscheduled = 0;
	}
	if (record->type == PERF_RECORD_MMAP2)
		learn_build_id(perf, record);
	find_stamp(perf, record, &stamp);
	if (record->type == PERF_RECORD_FORK)
		on_fork(perf, record);
	if (record->type == PERF_RECORD_READ)
		on_last_reading(perf, at, record, stamp.tid);
	tracker_record(perf->tracker, at, record, &stamp);
}

void perf_frames_deliver(struct perf_frames *perf, const struct message *message, int64_t time)
{
	struct moment at = { .core = message->core, .time = time };

	if (message->type == MESSAGE_PERF_RECORD)
		on_record(perf, at, message);
	else if (message->type == MESSAGE_PERF_MAPS)
		tasks_add_maps(tracker_tasks(perf->tracker), message->pid, message->pid,
			       message->text.data);
	else if (message->type == MESSAGE_PROC)
		tasks_add_existing(tracker_tasks(perf->tracker), message->pid, message->tid,
				   message->bytes.data, message->text.data);
}
