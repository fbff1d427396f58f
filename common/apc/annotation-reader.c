#include "apc/annotation-reader.h"

#include "apc/annotation.h"
#include "apc/pack.h"
#include "util/text.h"

#define COUNTERS_MAX 4096

struct client {
	struct annotation_client id;
	bool greeted, broken;
	struct buffer pending;
	uint32_t skip; /* the rest of a message that is not shown */
};

/* Names may be sent after the text that they are for, so they are looked up at the end. */
struct entry {
	struct event event;
	uint64_t key; /* of its channel or counter */
	size_t arrival;
	bool has_key;
};

struct channel {
	const char *name;
	uint32_t group;
};

struct annotations {
	struct capture_facts *facts;
	bool skips_text;
	struct idmap clients, channels, groups, counters;
	struct idmap first_counters; /* by id alone */
	VEC(struct entry) entries;
	VEC(struct event) events;
	size_t unshown, malformed, unfinished, strangers;
	struct pool pool;
};

struct annotations *annotations_new(struct capture *capture)
{
	struct annotations *annotations = xzalloc(1, sizeof(*annotations));

	annotations->facts = &capture->facts;
	return annotations;
}

void annotations_free(struct annotations *annotations)
{
	if (!annotations)
		return;
	idmap_foreach(slot, &annotations->clients) {
		buffer_free(&((struct client *)slot->pointer)->pending);
		free(slot->pointer);
	}
	idmap_free(&annotations->clients);
	idmap_free(&annotations->channels);
	idmap_free(&annotations->groups);
	idmap_free(&annotations->counters);
	idmap_free(&annotations->first_counters);
	vec_free(&annotations->entries);
	vec_free(&annotations->events);
	pool_free(&annotations->pool);
	free(annotations);
}

static const char *keep(struct pool *pool, struct slice text)
{
	return pool_copy(pool, text.data, strnlen(text.data, text.size));
}

static const char *take_rest(struct annotations *annotations, struct cursor *in)
{
	return keep(&annotations->pool, unpack_bytes(in, cursor_left(in)));
}

static void add_entry(struct annotations *annotations, struct client *client, struct entry entry)
{
	entry.event.tid = MAX(client->id.tid, 0);
	entry.arrival = annotations->entries.count;
	vec_push(&annotations->entries, entry);
}

static int64_t take_time(const struct annotations *annotations, struct cursor *in)
{
	return unpack_time(in) - annotations->facts->monotonic;
}

/* Channels and groups are a thread's own. */
static void take_text(struct annotations *annotations, struct client *client, int code,
		      struct cursor *in)
{
	bool on_channel = code <= ANNOTATION_COLOURED_TEXT;
	struct entry entry = { .event = { .kind = EVENT_ANNOTATION,
					  .core = NO_CORE,
					  .tid = client->id.tid,
					  .time = take_time(annotations, in) },
			       .has_key = on_channel };

	if (on_channel)
		entry.key = id_pair(client->id.tid, unpack(in));
	if (code == ANNOTATION_COLOURED_TEXT || code == ANNOTATION_COLOURED_MARKER)
		unpack_bytes(in, ANNOTATION_COLOUR_SIZE);
	entry.event.annotation.text = take_rest(annotations, in);
	if (!in->failed)
		add_entry(annotations, client, entry);
}

static void take_name(struct annotations *annotations, struct client *client, int code,
		      struct cursor *in)
{
	unpack(in);

	uint64_t key = id_pair(client->id.tid, unpack(in));
	struct channel channel = { .group = code == ANNOTATION_CHANNEL_NAME ? unpack(in) : 0 };

	channel.name = take_rest(annotations, in);
	if (!in->failed)
		idmap_put(code == ANNOTATION_CHANNEL_NAME ? &annotations->channels
							  : &annotations->groups,
			  key)
			->pointer = pool_copy(&annotations->pool, &channel, sizeof(channel));
}

static struct counter_style take_style(struct pool *pool, struct cursor *in)
{
	static const enum counter_class classes[] = { CLASS_DELTA, CLASS_ABSOLUTE, CLASS_ABSOLUTE,
						      CLASS_INCIDENT };
	static const enum counter_display displays[] = { DISPLAY_AVERAGE, DISPLAY_ACCUMULATE,
							 DISPLAY_HERTZ, DISPLAY_MAXIMUM,
							 DISPLAY_MINIMUM };
	struct counter_style style = { .per_cpu = unpack(in) != 0 };

	style.class = classes[(uint64_t)(unpack_within(in, 1, ARRAY_SIZE(classes)) - 1) %
			      ARRAY_SIZE(classes)];
	style.display = displays[(uint64_t)(unpack_within(in, 1, ARRAY_SIZE(displays)) - 1) %
				 ARRAY_SIZE(displays)];

	int64_t modifier = unpack(in);

	style.multiplier = modifier > 0 ? 1 / (double)modifier : 1;

	/* Five numbers say how Streamline draws it, and then come the names of its activities. */
	for (int i = 0; i < 5; i++)
		unpack(in);
	int64_t activities = unpack(in);

	unpack(in);
	unpack_bytes(in, ANNOTATION_COLOUR_SIZE);
	for (; activities > 0 && !in->failed; activities--) {
		unpack_c_string(in);
		unpack_bytes(in, ANNOTATION_COLOUR_SIZE);
	}
	style.title = keep(pool, unpack_c_string(in));
	style.name = keep(pool, unpack_c_string(in));
	style.units = keep(pool, unpack_c_string(in));
	style.description = keep(pool, unpack_bytes(in, cursor_left(in)));
	return style;
}

static void take_counter(struct annotations *annotations, struct client *client, int code,
			 struct cursor *in)
{
	struct capture_facts *facts = annotations->facts;
	uint32_t id = unpack(in);
	bool is_first = !idmap_find(&annotations->first_counters, id);
	struct capture_counter counter = { .event = NO_EVENT_CODE };

	(void)code;
	if (idmap_find(&annotations->counters, annotation_counter_key(&client->id, id)) ||
	    annotations->counters.count == COUNTERS_MAX)
		return;
	counter.style = take_style(&facts->pool, in);
	if (in->failed)
		return;
	counter.name = is_first ? pool_printf(&facts->pool, "annotate_%" PRIu32, id)
				: pool_printf(&facts->pool, "annotate_%" PRIu32 "_%" PRId32, id,
					      client->id.pid);

	size_t index = facts_add_counter(facts, &counter);

	idmap_put(&annotations->counters, annotation_counter_key(&client->id, id))->index = index;
	if (is_first)
		idmap_put(&annotations->first_counters, id)->index = index;
}

static void take_value(struct annotations *annotations, struct client *client, int code,
		       struct cursor *in)
{
	struct entry entry = { .event = { .kind = EVENT_COUNTER,
					  .tid = client->id.tid,
					  .time = take_time(annotations, in) } };
	int64_t core = unpack(in);

	(void)code;
	entry.event.core = core >= 0 && core < CORES_MAX ? (int32_t)core : 0;
	entry.key = annotation_counter_key(&client->id, unpack(in));
	entry.event.counter.value = unpack(in);
	if (!in->failed)
		add_entry(annotations, client, entry);
}

static void (*const takers[])(struct annotations *, struct client *, int, struct cursor *) = {
	[ANNOTATION_TEXT] = take_text,         [ANNOTATION_COLOURED_TEXT] = take_text,
	[ANNOTATION_CHANNEL_NAME] = take_name, [ANNOTATION_GROUP_NAME] = take_name,
	[ANNOTATION_MARKER] = take_text,       [ANNOTATION_COLOURED_MARKER] = take_text,
	[ANNOTATION_COUNTER] = take_counter,   [ANNOTATION_COUNTER_VALUE] = take_value,
};

/* Returns how many bytes it used, which is none if it needs more. */
static size_t take_message(struct annotations *annotations, struct client *client,
			   struct slice rest)
{
	if (client->skip) {
		size_t size = MIN(client->skip, rest.size);

		client->skip -= size;
		return size;
	}
	if (rest.size < ANNOTATION_HEADER_SIZE)
		return 0;
	uint8_t code = *rest.data;
	uint32_t size = load_le32(rest.data + 1);

	if (code >= ARRAY_SIZE(takers) || !takers[code] || size > ANNOTATION_SIZE_MAX) {
		annotations->unshown++;
		client->skip = size;
		return ANNOTATION_HEADER_SIZE;
	}
	if (rest.size - ANNOTATION_HEADER_SIZE < size)
		return 0;
	struct cursor in = cursor_over(rest.data + ANNOTATION_HEADER_SIZE, size);

	if (!annotations->skips_text || code == ANNOTATION_COUNTER ||
	    code == ANNOTATION_COUNTER_VALUE)
		takers[code](annotations, client, code, &in);
	annotations->malformed += in.failed;
	return ANNOTATION_HEADER_SIZE + size;
}

bool annotation_is_sound(struct slice message)
{
	struct capture capture = { 0 };
	struct annotations *scratch = annotations_new(&capture);

	take_message(scratch, &(struct client){ 0 }, message);

	bool sound = !scratch->malformed;

	annotations_free(scratch);
	capture_free(&capture);
	return sound;
}

void annotations_skip_text(struct annotations *annotations)
{
	annotations->skips_text = true;
}

void annotations_feed(struct annotations *annotations, int32_t source, struct slice bytes)
{
	struct idmap_slot *slot = idmap_put(&annotations->clients, (uint32_t)source);
	struct client *client = slot->pointer ? slot->pointer : xzalloc(1, sizeof(*client));
	struct buffer *pending = &client->pending;
	size_t used = 0, size;

	slot->pointer = client;
	if (!bytes.size) {
		annotations->unfinished += client->greeted && (pending->size || client->skip);
		buffer_free(pending);
		free(client);
		idmap_remove(&annotations->clients, (uint32_t)source);
		return;
	}
	if (client->broken)
		return;
	buffer_add(pending, bytes.data, bytes.size);
	if (!client->greeted) {
		int length = annotation_parse_greeting(
			(struct slice){ .data = pending->data, .size = pending->size },
			&client->id);

		client->greeted = length > 0;
		client->broken = length < 0;
		annotations->strangers += client->broken;
		used = MAX(length, 0);
	}
	while (client->greeted &&
	       (size = take_message(annotations, client,
				    (struct slice){ .data = pending->data + used,
						    .size = pending->size - used })))
		used += size;
	buffer_drop_front(pending, used);
}

static void name_channel(struct annotations *annotations, struct entry *entry)
{
	const struct channel *channel = idmap_get(&annotations->channels, entry->key);
	const struct channel *group =
		channel ? idmap_get(&annotations->groups, id_pair(entry->event.tid, channel->group))
			: NULL;

	entry->event.annotation.channel =
		channel ? channel->name
			: pool_printf(&annotations->pool, "%" PRIu32, (uint32_t)entry->key);
	entry->event.annotation.group = group ? group->name : "";
}

/*
 * A forked child sets its parent's counters without describing them again. A level is the
 * program's, whichever of its threads set it last.
 */
static bool find_counter(struct annotations *annotations, struct entry *entry)
{
	const struct idmap_slot *slot = idmap_find(&annotations->counters, entry->key);

	if (!slot)
		slot = idmap_find(&annotations->first_counters, (uint32_t)entry->key);
	if (!slot)
		return false;
	entry->event.counter.index = slot->index;
	if (!style_is_increment(&annotations->facts->counters.items[slot->index].style))
		entry->event.tid = 0;
	return true;
}

static int compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return a->event.time != b->event.time ? COMPARE(a->event.time, b->event.time)
					      : COMPARE(a->arrival, b->arrival);
}

/* One client's events may be older than those that were collected from another. */
static void add_in_order(struct annotations *annotations, const struct event *event)
{
	struct event *place = vec_push(&annotations->events, *event);

	for (; place > annotations->events.items && place[-1].time > event->time; place--)
		place[0] = place[-1];
	*place = *event;
}

const struct event *annotations_collect(struct annotations *annotations, size_t *count)
{
	const struct capture_facts *facts = annotations->facts;

	vec_sort(&annotations->entries, compare_entries);
	vec_foreach(entry, &annotations->entries) {
		if (entry->has_key)
			name_channel(annotations, entry);
		entry->event.time = MAX(entry->event.time, 0);
		if (entry->event.kind == EVENT_COUNTER && !find_counter(annotations, entry))
			annotations->unshown++;
		else if (facts->duration_ns < 0 || entry->event.time <= facts->duration_ns)
			add_in_order(annotations, &entry->event);
	}
	vec_free(&annotations->entries);
	*count = annotations->events.count;
	return annotations->events.items;
}

void annotations_drop(struct annotations *annotations, size_t count)
{
	vec_drop_front(&annotations->events, count);
}

void annotations_doubt(const struct annotations *annotations, bool only_annotations,
		       struct doubts *doubts)
{
	if (annotations->unshown)
		doubts_add(doubts, DOUBT_UNREAD,
			   "annotations of kinds that are not shown, skipped: %zu",
			   annotations->unshown);
	if (annotations->unfinished)
		doubts_add(doubts, DOUBT_UNREAD,
			   "annotation streams that end within a message: %zu",
			   annotations->unfinished);
	if (annotations->strangers && only_annotations)
		doubts_add(doubts, DOUBT_FLAW, "external streams that are not annotations: %zu",
			   annotations->strangers);
	else if (annotations->strangers)
		doubts_add(doubts, DOUBT_FOREIGN,
			   "external streams that are not annotations, skipped: %zu",
			   annotations->strangers);
	if (annotations->malformed)
		doubts_add(doubts, DOUBT_FLAW, "annotations that do not decode: %zu",
			   annotations->malformed);
}
