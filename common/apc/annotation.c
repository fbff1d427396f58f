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
