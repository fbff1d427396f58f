#include "apc/perf-fields.h"

#include "machine/trace-format.h"

#define HZ_PER_KHZ 1000

struct counter_field {
	bool is_found, is_level, is_frequency;
	struct trace_field value, core; /* only a frequency names its core */
};

void perf_fields_free(struct perf_fields *fields)
{
	idmap_free(&fields->format_by_tracepoint);
	idmap_free(&fields->field_by_key);
	idmap_free(&fields->clock_by_core);
	vec_free(&fields->fields);
	pool_free(&fields->pool);
}

static bool is_frequency(const struct capture_counter *counter)
{
	return counter && counter_names_match(counter->name, COUNTER_FREQUENCY);
}

/* gatord reads each core's frequency as the core comes online, under its own cluster's key. */
void perf_fields_learn(struct perf_fields *fields, const struct message *message)
{
	if (message->type == MESSAGE_PERF_FORMAT)
		idmap_put(&fields->format_by_tracepoint, trace_format_id(message->text.data))
			->pointer = pool_strdup(&fields->pool, message->text.data);
	else if (message->type == MESSAGE_COUNTER &&
		 is_frequency(reader_counter(fields->reader, message->key)))
		idmap_put(&fields->clock_by_core, message->core)->index = (uint32_t)message->key;
}

static struct counter_field find_field(const struct capture_counter *counter, const char *format)
{
	struct counter_field field = { .is_level = !style_is_increment(&counter->style),
				       .is_frequency = is_frequency(counter) };

	if (format && field.is_frequency)
		field.is_found = trace_format_field(format, "state", &field.value) &&
				 trace_format_field(format, "cpu_id", &field.core);
	else if (format && counter->arg)
		field.is_found = trace_format_field(format, counter->arg, &field.value);
	return field;
}

void perf_fields_add(struct perf_fields *fields, int32_t key, uint64_t tracepoint,
		     struct doubts *doubts)
{
	const struct capture_counter *counter = reader_counter(fields->reader, key);

	if (!counter)
		return;
	struct counter_field field =
		find_field(counter, idmap_get(&fields->format_by_tracepoint, tracepoint));

	idmap_put(&fields->field_by_key, (uint32_t)key)->index = fields->fields.count;
	vec_push(&fields->fields, field);
	if (!field.is_found)
		doubts_add_about(
			doubts, (struct doubt){ .code = DOUBT_COUNTER, .counter = counter->name },
			"%s is a field of a tracepoint that the capture does not describe, so that tracepoint's records are skipped",
			counter->name);
}

/* Any core may set another's frequency, even that of another cluster, which may not be recorded. */
static bool aim_frequency(const struct perf_fields *fields, int64_t core, struct message *reading)
{
	const struct idmap_slot *clock = idmap_find(&fields->clock_by_core, core);

	if (core < 0 || core >= CORES_MAX || (!clock && fields->clock_by_core.count))
		return false;
	if (clock)
		reading->key = (int32_t)clock->index;
	reading->core = (int32_t)core;
	reading->value = (int64_t)(uint32_t)reading->value * HZ_PER_KHZ;
	return true;
}

void perf_fields_deliver(const struct perf_fields *fields, const struct delivery *delivery,
			 struct message reading, struct slice raw)
{
	const struct idmap_slot *slot = idmap_find(&fields->field_by_key, (uint32_t)reading.key);
	const struct counter_field *field = &fields->fields.items[slot->index];

	if (!field->is_found)
		return;
	reading.value = trace_field_value(&field->value, raw);

	/* A level does not belong to the thread that happened to set it. */
	if (field->is_level)
		reading.tid = 0;
	if (!field->is_frequency ||
	    aim_frequency(fields, trace_field_value(&field->core, raw), &reading))
		deliver_counter(delivery, &reading);
}
