/* The check report: whether a capture obeys the protocol. */
#include "apc/message.h"
#include "apc/protocol.h"
#include "gator-dump/reports.h"
#include "util/text.h"

#include <stdio.h>
#include <unistd.h>

#define NOWHERE UINT64_MAX

struct breach {
	uint64_t first_offset;
	int64_t count;
};

struct check {
	const struct capture_facts *facts;
	const struct apc_layout *layout;
	struct intern problems;
	VEC(struct breach) breaches; /* one for each problem */

	/* What is defined, and where each thing is first used. */
	struct idmap cookies, linked, keys, used_cookies, run_threads;
	struct idmap carriers; /* by key: the frame type that its values travel in */
	struct idmap streams;  /* by frame type and core: an index into `latest`, plus one */
	VEC(int64_t) latest;
	int64_t frame_time;
	int64_t summaries, messages;
	bool has_activity;
};

PRINTF_LIKE(3, 4) static void breach(struct check *check, uint64_t offset, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);

	struct breach *entry = vec_at(&check->breaches, intern_text(&check->problems, text));

	if (!entry->count++)
		entry->first_offset = offset;
	free(text);
}

static void note_use(struct idmap *uses, int32_t id, uint64_t offset)
{
	if (!idmap_find(uses, (uint32_t)id))
		idmap_put(uses, (uint32_t)id)->index = offset;
}

static void check_time(struct check *check, int type, const struct message *message)
{
	struct idmap_slot *stream = idmap_put(&check->streams, id_pair(type, message->core));

	if (!stream->index)
		stream->index = check->streams.count;
	int64_t *latest = vec_at(&check->latest, stream->index - 1);

	if (message->time < check->frame_time ||
	    (message->core != NO_CORE && message->time < *latest))
		breach(check, message->offset, "time runs backwards in frame type %d", type);
	check->frame_time = MAX(message->time, 0);
	*latest = check->frame_time;
}

static void check_counter(struct check *check, int type, const struct message *message)
{
	struct idmap_slot *carrier = idmap_put(&check->carriers, (uint32_t)message->key);

	if (!idmap_find(&check->keys, (uint32_t)message->key))
		breach(check, message->offset, "a key is not in captured.xml");
	if (message->time == NO_TIME)
		breach(check, message->offset,
		       "a block counter frame does not start with its time");
	if (carrier->index && carrier->index != (size_t)type)
		breach(check, message->offset, "a counter travels in two types of frame");
	carrier->index = type;
}

static void check_references(struct check *check, int type, const struct message *message)
{
	enum message_type kind = message->type;

	if (kind == MESSAGE_COOKIE)
		idmap_put(&check->cookies, (uint32_t)message->cookie);
	if (kind == MESSAGE_LINK || kind == MESSAGE_PROC)
		idmap_put(&check->linked, (uint32_t)message->tid);
	if (kind == MESSAGE_LINK || kind == MESSAGE_BACKTRACE)
		note_use(&check->used_cookies, message->cookie, message->offset);
	for (size_t i = 0; kind == MESSAGE_BACKTRACE && i < message->depth; i++)
		note_use(&check->used_cookies, (int32_t)message->stack[i].image, message->offset);
	if (kind == MESSAGE_SWITCH)
		note_use(&check->run_threads, message->tid, message->offset);
	if (kind == MESSAGE_COUNTER || kind == MESSAGE_ACTIVITY)
		check_counter(check, type, message);
	check->has_activity |= kind == MESSAGE_COUNTER || type == FRAME_ACTIVITY;
}

static void check_message(struct check *check, int type, const struct message *message)
{
	struct slice text = message->text;

	if (message->type == MESSAGE_SUMMARY) {
		if (check->summaries++ || (check->messages && !check->layout->perf_frames))
			breach(check, message->offset, "the summary is repeated, or is not first");
		if (text.size != strlen(APC_CANARY) ||
		    memcmp(text.data, APC_CANARY, text.size) != 0)
			breach(check, message->offset,
			       "the newline canary is wrong: the file was copied as text");
	}
	check->messages++;
	if (message->type == MESSAGE_UNKNOWN)
		breach(check, message->offset, "frame type %d is unknown", type);
	if (check->layout->perf_frames)
		return;
	if (message->core >= check->facts->stated_cores)
		breach(check, message->offset, "a core is beyond the count in captured.xml");
	if (message->time != NO_TIME)
		check_time(check, type, message);
	check_references(check, type, message);
}

static void check_frames(struct check *check, const struct apc_data *data)
{
	struct frame_scan scan = { .data = data };
	struct decoder decoder = { .layout = check->layout };
	struct message message = { 0 };
	enum decoded decoded;

	for (struct frame frame; frame_scan_next(&scan, &frame);) {
		decoder_start(&decoder, data, &frame);
		check->frame_time = 0;
		while ((decoded = decoder_next(&decoder, &message)) == DECODED_MESSAGE)
			check_message(check, frame.type, &message);
		if (decoded == DECODED_DAMAGE)
			breach(check, message.offset, "a frame of type %d does not decode",
			       frame.type);
	}
	if (scan.end != SCAN_WHOLE)
		breach(check, scan.at,
		       scan.end == SCAN_DAMAGED ? "a frame's length is impossible"
						: "the last frame is cut short");
	else if (check->layout->sizes.data > (int64_t)scan.at)
		breach(check, scan.at, "frames are missing from the end");
	decoder_free(&decoder);
}

static void check_defined(struct check *check, const struct idmap *uses,
			  const struct idmap *defined, const char *problem)
{
	idmap_foreach(use, uses)
		if (!idmap_find(defined, use->key))
			breach(check, use->index, "%s", problem);
}

static void check_totals(struct check *check)
{
	if (!check->summaries)
		breach(check, NOWHERE, "there is no summary message");
	if (!check->has_activity && !check->layout->perf_frames)
		breach(check, NOWHERE, "there is no counter or activity message");
	idmap_put(&check->cookies, COOKIE_KERNEL);
	idmap_put(&check->cookies, (uint32_t)COOKIE_UNKNOWN);
	idmap_put(&check->linked, IDLE_TID);
	check_defined(check, &check->used_cookies, &check->cookies, "a cookie has no name");
	check_defined(check, &check->run_threads, &check->linked,
		      "a thread runs without a link or proc message");
}

static void check_files(struct check *check, const struct opened *opened)
{
	static const char *const required[] = { APC_SESSION_FILE, APC_EVENTS_FILE };
	size_t sampled = 0;

	for (size_t i = 0; i < check->layout->keys.count; i++) {
		int32_t key = check->layout->keys.items[i];

		if (key < KEY_FIRST_COUNTER || idmap_find(&check->keys, (uint32_t)key))
			breach(check, NOWHERE, "a counter's key is reserved or shared");
		idmap_put(&check->keys, (uint32_t)key);
		if (check->facts->counters.items[i].count && sampled++)
			breach(check, NOWHERE, "more than one counter has a count");
	}
	array_foreach(name, required) {
		char *path = xasprintf("%s/%s", opened->folder, *name);

		if (check->facts->protocol == APC_PROTOCOL && access(path, F_OK) < 0)
			breach(check, NOWHERE, "%s is missing", *name);
		free(path);
	}
	vec_foreach(doubt, &opened->capture.doubts.all)
		if (doubt->code == DOUBT_FLAW)
			breach(check, NOWHERE, "%s", doubt->text);
}

static void print_breaches(const struct check *check, enum table_format format)
{
	static const struct table_column columns[] = {
		{ .field = "offset", .heading = "FIRST AT" },
		{ .field = "count", .heading = "TIMES" },
		{ .field = "problem", .heading = "PROBLEM", .alignment = ALIGN_LEFT },
	};
	struct table *table = table_open(format, columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < check->breaches.count; i++) {
		const struct breach *entry = &check->breaches.items[i];

		if (entry->first_offset == NOWHERE)
			table_null(table);
		else
			table_integer(table, (int64_t)entry->first_offset);
		table_integer(table, entry->count);
		table_text(table, intern_get(&check->problems, i));
	}
	table_close(table);
}

int report_check(struct dump *dump)
{
	struct check check = { .facts = dump->view.facts,
			       .layout = apc_reader_layout(dump->opened.reader) };
	struct idmap *maps[] = { &check.cookies,      &check.linked,      &check.keys,
				 &check.used_cookies, &check.run_threads, &check.carriers,
				 &check.streams };

	check_files(&check, &dump->opened);
	check_frames(&check, apc_reader_data(dump->opened.reader));
	check_totals(&check);

	bool obeys = !check.breaches.count;

	if (obeys && dump->options->format == TABLE_TEXT)
		printf("ok: %" PRId64 " messages of protocol %d\n", check.messages,
		       dump->view.facts->protocol);
	else
		print_breaches(&check, dump->options->format);
	array_foreach(map, maps)
		idmap_free(*map);
	vec_free(&check.latest);
	vec_free(&check.breaches);
	intern_free(&check.problems);
	return obeys ? EXIT_SUCCESS : EXIT_FAILURE;
}
