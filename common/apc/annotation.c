#include "apc/annotation.h"

#include "apc/pack.h"
#include "util/cpu-set.h"
#include "util/slice.h"

void annotation_add_greeting(struct buffer *stream, struct annotation_client client)
{
	buffer_add_text(stream, ANNOTATION_MAGIC "3\n");
	pack_le32(stream, client.tid);
	pack_le32(stream, client.pid);
	pack(stream, client.shares_counter_ids);
}

/* Frees the body. */
static void add_message(struct buffer *stream, enum annotation_code code, struct buffer *body)
{
	pack(stream, code);
	pack_le32(stream, body->size);
	buffer_add(stream, body->data, body->size);
	buffer_free(body);
}

void annotation_add_marker(struct buffer *stream, int64_t clock, const char *text)
{
	struct buffer body = { 0 };

	pack(&body, clock);
	buffer_add_text(&body, text);
	add_message(stream, ANNOTATION_MARKER, &body);
}

void annotation_add_value(struct buffer *stream, const struct annotation_head *value)
{
	struct buffer body = { 0 };

	pack(&body, value->clock, value->core, value->number, value->value);
	add_message(stream, ANNOTATION_COUNTER_VALUE, &body);
}

int annotation_parse_greeting(struct slice stream, struct annotation_client *client)
{
	const size_t magic = strlen(ANNOTATION_MAGIC), longest_line = magic + 4;
	const char *line_end = memchr(stream.data, '\n', MIN(stream.size, longest_line));

	if (memcmp(stream.data, ANNOTATION_MAGIC, MIN(stream.size, magic)) != 0)
		return -1;
	if (!line_end)
		return stream.size < longest_line ? 0 : -1;
	struct cursor in = cursor_over(line_end + 1, stream.data + stream.size - line_end - 1);

	client->tid = (int32_t)unpack_le32(&in);
	client->pid = (int32_t)unpack_le32(&in);
	client->shares_counter_ids = unpack_bytes(&in, 1).size && in.at[-1];
	return in.failed ? 0 : (int)(in.at - stream.data);
}

struct slice annotation_take(struct slice *stream)
{
	struct annotation_client client;
	struct slice taken = *stream;

	if (*stream->data == ANNOTATION_GREETING)
		taken.size = annotation_parse_greeting(*stream, &client);
	else
		taken.size = ANNOTATION_HEADER_SIZE + load_le32(stream->data + 1);
	*stream = slice_from(*stream, taken.size);
	return taken;
}

static void parse_counter(struct cursor *in, struct annotation_head *head)
{
	head->number = unpack(in);
	head->per_cpu = unpack(in) != 0;

	int64_t class = unpack(in);

	head->is_delta = class == ANNOTATION_DELTA;
	head->is_level = class == ANNOTATION_ABSOLUTE || class == ANNOTATION_ACTIVITY;
}

static void parse_value(struct cursor *in, struct annotation_head *head)
{
	int64_t core = unpack(in);

	head->core = core >= 0 && core < CORES_MAX ? (int32_t)core : 0;
	head->number = unpack(in);
	head->value = unpack(in);
}

struct annotation_head annotation_parse_head(struct slice message)
{
	struct cursor in = cursor_over(message.data, message.size);
	struct annotation_head head = { .code = *unpack_bytes(&in, ANNOTATION_HEADER_SIZE).data };
	int code = head.code;
	bool is_coloured = code == ANNOTATION_COLOURED_TEXT || code == ANNOTATION_COLOURED_MARKER;
	bool has_text = is_coloured || code == ANNOTATION_TEXT || code == ANNOTATION_MARKER;

	head.has_clock = code <= ANNOTATION_COUNTER_VALUE && code != ANNOTATION_COUNTER;
	if (head.has_clock)
		head.clock = unpack_time(&in);
	if (code <= ANNOTATION_GROUP_NAME)
		head.number = unpack(&in);
	else if (code == ANNOTATION_COUNTER)
		parse_counter(&in, &head);
	else if (code == ANNOTATION_COUNTER_VALUE)
		parse_value(&in, &head);
	unpack_bytes(&in, is_coloured ? ANNOTATION_COLOUR_SIZE : 0);
	if (has_text)
		head.text = unpack_bytes(&in, cursor_left(&in));
	return head;
}
