#include "gator-record/annotations/screen.h"

#include "apc/annotation-reader.h"
#include "apc/annotation.h"
#include "apc/pack.h"
#include "util/slice.h"

/* Arm's client has used the codes up to 16. */
#define CODE_MAX 63

/* These return how many bytes they used, which is none if they need more. */
static size_t take_greeting(struct screen *screen, struct slice rest, struct buffer *accepted)
{
	struct annotation_client client;
	int size = annotation_parse_greeting(rest, &client);

	screen->is_rubbish = size < 0;
	screen->greeted = size > 0;
	buffer_add(accepted, rest.data, MAX(size, 0));
	return MAX(size, 0);
}

static size_t take_skipped(struct screen *screen, struct slice rest)
{
	size_t size = MIN(screen->skip, rest.size);

	screen->skip -= size;
	return size;
}

static size_t take_message(struct screen *screen, struct slice rest, struct buffer *accepted)
{
	screen->is_rubbish = !*rest.data || (uint8_t)*rest.data > CODE_MAX;
	if (screen->is_rubbish || rest.size < ANNOTATION_HEADER_SIZE)
		return 0;
	uint32_t size = load_le32(rest.data + 1);

	if (size > ANNOTATION_SIZE_MAX) {
		screen->skip = size;
		screen->oversized++;
		return ANNOTATION_HEADER_SIZE;
	}
	struct slice message = { rest.data, ANNOTATION_HEADER_SIZE + size };

	if (rest.size < message.size)
		return 0;
	screen->is_rubbish = !annotation_is_sound(message);
	if (!screen->is_rubbish)
		buffer_add(accepted, message.data, message.size);
	return message.size;
}

void screen_filter(struct screen *screen, struct buffer *accepted)
{
	struct slice rest = { screen->pending.data, screen->pending.size };

	for (size_t used = 1; used && rest.size && !screen->is_rubbish;
	     rest = slice_from(rest, used)) {
		if (!screen->greeted)
			used = take_greeting(screen, rest, accepted);
		else if (screen->skip)
			used = take_skipped(screen, rest);
		else
			used = take_message(screen, rest, accepted);
	}
	buffer_drop_front(&screen->pending, screen->pending.size - rest.size);
}
