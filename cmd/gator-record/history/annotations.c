#include "gator-record/history/annotations.h"

#include "util/number.h"

struct past_client {
	struct annotation_client id;
	struct idmap names; /* by code and number: a buffer with the message */
	bool is_written;
	int32_t source; /* if so, its number there */
};

struct last_value {
	int64_t time;
	struct annotation_head head;
};

struct past_counter {
	struct annotation_client owner;
	struct annotation_head head;
	struct buffer description;
	VEC(struct last_value) values; /* by core; the code is 0 where there is none */
};

static struct slice contents_of(const struct buffer *buffer)
{
	return (struct slice){ .data = buffer->data, .size = buffer->size };
}

static bool take_room(struct past_annotations *annotations, size_t size)
{
	bool fits = annotations->size + size <= PAST_ANNOTATIONS_MAX;

	annotations->has_overflowed |= !fits;
	annotations->size += fits ? size : 0;
	return fits;
}

static void destroy_name(struct past_annotations *annotations, struct buffer *name)
{
	annotations->size -= sizeof(*name) + name->size;
	buffer_free(name);
	free(name);
}

static void destroy_client(struct past_annotations *annotations, struct past_client *client)
{
	idmap_foreach(slot, &client->names)
		destroy_name(annotations, slot->pointer);
	idmap_free(&client->names);
	free(client);
}

static void destroy_counter(struct past_annotations *annotations, struct past_counter *counter)
{
	annotations->size -= sizeof(*counter) + counter->description.size +
			     counter->values.count * sizeof(*counter->values.items);
	buffer_free(&counter->description);
	vec_free(&counter->values);
	free(counter);
}

void past_annotations_free(struct past_annotations *annotations)
{
	idmap_foreach(slot, &annotations->clients)
		destroy_client(annotations, slot->pointer);
	vec_foreach(counter, &annotations->counters)
		destroy_counter(annotations, *counter);
	idmap_free(&annotations->clients);
	vec_free(&annotations->counters);
	idmap_free(&annotations->counter_by_key);
	idmap_free(&annotations->first_by_id);
}

static void greet(struct past_annotations *annotations, const struct journal_entry *entry)
{
	struct past_client *client = xzalloc(1, sizeof(*client));

	annotation_parse_greeting(entry->bytes, &client->id);
	idmap_put(&annotations->clients, entry->number)->pointer = client;
}

static void keep_name(struct past_annotations *annotations, struct past_client *client,
		      const struct annotation_head *head, struct slice message)
{
	if (!take_room(annotations, sizeof(struct buffer) + message.size))
		return;
	struct idmap_slot *slot = idmap_put(&client->names, id_pair(head->code, head->number));

	if (slot->pointer)
		destroy_name(annotations, slot->pointer);
	slot->pointer = xzalloc(1, sizeof(struct buffer));
	buffer_add(slot->pointer, message.data, message.size);
}

static void keep_counter(struct past_annotations *annotations, const struct past_client *client,
			 const struct annotation_head *head, struct slice message)
{
	uint64_t key = annotation_counter_key(&client->id, head->number);

	if (idmap_find(&annotations->counter_by_key, key) ||
	    !take_room(annotations, sizeof(struct past_counter) + message.size))
		return;
	struct past_counter *counter = xzalloc(1, sizeof(*counter));

	*counter = (struct past_counter){ .owner = client->id, .head = *head };
	buffer_add(&counter->description, message.data, message.size);
	vec_push(&annotations->counters, counter);
	idmap_put(&annotations->counter_by_key, key)->pointer = counter;
	if (!idmap_find(&annotations->first_by_id, head->number))
		idmap_put(&annotations->first_by_id, head->number)->pointer = counter;
}

/* A forked child sets its parent's counters without describing them again. */
static struct past_counter *find_counter(const struct past_annotations *annotations,
					 const struct past_client *client, uint32_t id)
{
	struct past_counter *counter =
		idmap_get(&annotations->counter_by_key, annotation_counter_key(&client->id, id));

	return counter ? counter : idmap_get(&annotations->first_by_id, id);
}

/* NULL if there is no room for it. */
static struct last_value *last_value_of(struct past_annotations *annotations,
					struct past_counter *counter, int32_t core)
{
	size_t place = counter->head.per_cpu ? core : 0, count = counter->values.count;

	if (place >= count &&
	    !take_room(annotations, (place + 1 - count) * sizeof(*counter->values.items)))
		return NULL;
	return vec_at(&counter->values, place);
}

static void keep_value(struct past_annotations *annotations, const struct past_client *client,
		       const struct annotation_head *head, int64_t time)
{
	struct past_counter *counter = find_counter(annotations, client, head->number);
	struct last_value *last = counter ? last_value_of(annotations, counter, head->core) : NULL;

	if (last && time >= last->time)
		*last = (struct last_value){ .time = time, .head = *head };
}

void past_annotations_take(struct past_annotations *annotations, const struct journal_entry *entry)
{
	struct past_client *client = idmap_get(&annotations->clients, entry->number);

	if (!client) {
		greet(annotations, entry);
		return;
	}
	if (!entry->bytes.size) {
		idmap_remove(&annotations->clients, entry->number);
		destroy_client(annotations, client);
		return;
	}
	struct annotation_head head = annotation_parse_head(entry->bytes);

	if (head.code == ANNOTATION_CHANNEL_NAME || head.code == ANNOTATION_GROUP_NAME)
		keep_name(annotations, client, &head, entry->bytes);
	else if (head.code == ANNOTATION_COUNTER)
		keep_counter(annotations, client, &head, entry->bytes);
	else if (head.code == ANNOTATION_COUNTER_VALUE)
		keep_value(annotations, client, &head, entry->event.time);
}

/* The first counter of an id, and one that is shared, may yet get values from other processes. */
static bool is_needed(const struct past_annotations *annotations,
		      const struct past_counter *counter, const struct idmap *connected)
{
	return counter->owner.shares_counter_ids ||
	       idmap_get(&annotations->first_by_id, counter->head.number) == counter ||
	       past_process_lives(annotations->threads, counter->owner.pid) ||
	       idmap_find(connected, (uint32_t)counter->owner.pid);
}

void past_annotations_sweep(struct past_annotations *annotations)
{
	struct idmap connected = { 0 }; /* pids */
	size_t kept = 0;

	idmap_foreach(slot, &annotations->clients)
		idmap_put(&connected, (uint32_t)((struct past_client *)slot->pointer)->id.pid);
	vec_foreach(entry, &annotations->counters) {
		struct past_counter *counter = *entry;

		if (is_needed(annotations, counter, &connected)) {
			annotations->counters.items[kept++] = counter;
			continue;
		}
		idmap_remove(&annotations->counter_by_key,
			     annotation_counter_key(&counter->owner, counter->head.number));
		destroy_counter(annotations, counter);
	}
	annotations->counters.count = kept;
	idmap_free(&connected);
}

/* A level keeps its own time, which readers take for time zero. */
void past_annotations_tell(const struct past_annotations *annotations, struct apc_writer *writer)
{
	struct buffer stream = { 0 };

	vec_foreach(entry, &annotations->counters) {
		const struct past_counter *counter = *entry;
		int32_t source = apc_writer_new_client(writer);

		stream.size = 0;
		annotation_add_greeting(&stream, counter->owner);
		buffer_add(&stream, counter->description.data, counter->description.size);
		vec_foreach(last, &counter->values)
			if (counter->head.is_level && last->head.code)
				annotation_add_value(&stream, &last->head);
		apc_write_external(writer, source, contents_of(&stream));
	}
	buffer_free(&stream);
}

static void introduce(struct past_client *client, struct buffer *stream, struct apc_writer *writer)
{
	client->is_written = true;
	client->source = apc_writer_new_client(writer);
	annotation_add_greeting(stream, client->id);
	idmap_foreach(slot, &client->names)
		buffer_add(stream, ((struct buffer *)slot->pointer)->data,
			   ((struct buffer *)slot->pointer)->size);
}

static void trim_value(struct past_annotations *annotations, const struct past_client *client,
		       struct annotation_head *head, int64_t time, int64_t start)
{
	struct past_counter *counter = find_counter(annotations, client, head->number);
	struct last_value *last = counter && counter->head.is_delta
					  ? last_value_of(annotations, counter, head->core)
					  : NULL;

	if (!last)
		return;
	head->value -= part_before(head->value, last->time, time, start);
	last->time = time;
}

void past_annotations_pass_on(struct past_annotations *annotations,
			      const struct journal_entry *entry, int64_t start,
			      struct apc_writer *writer)
{
	struct past_client *client = idmap_get(&annotations->clients, entry->number);
	struct annotation_head head = annotation_parse_head(entry->bytes);
	struct buffer stream = { 0 };

	if (!client->is_written)
		introduce(client, &stream, writer);
	if (head.code == ANNOTATION_COUNTER_VALUE) {
		trim_value(annotations, client, &head, entry->event.time, start);
		annotation_add_value(&stream, &head);
	} else {
		buffer_add(&stream, entry->bytes.data, entry->bytes.size);
	}
	apc_write_external(writer, client->source, contents_of(&stream));
	buffer_free(&stream);
}
