#include "apc/annotation.h"

#include "apc/pack.h"

void annotation_add_greeting(struct buffer *stream, int32_t tid, int32_t pid)
{
	const char shares_counter_ids = 0;

	buffer_add_text(stream, ANNOTATION_MAGIC "3\n");
	pack_le32(stream, tid);
	pack_le32(stream, pid);
	buffer_add(stream, &shares_counter_ids, 1);
}

void annotation_add_marker(struct buffer *stream, int64_t clock, const char *text)
{
	char time[PACKED_MAX];
	size_t time_size = pack_at(time, clock) - time;

	pack(stream, ANNOTATION_MARKER);
	pack_le32(stream, time_size + strlen(text));
	buffer_add(stream, time, time_size);
	buffer_add_text(stream, text);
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
