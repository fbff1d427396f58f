#include "gator-record/annotations/sieve.h"

#include "apc/annotation-reader.h"
#include "apc/annotation.h"
#include "apc/pack.h"
#include "util/slice.h"

/* Arm's client has used the codes up to 16. */
#define CODE_MAX 63

/* These return how many bytes they used, which is none if they need more. */
static size_t take_greeting(struct sieve *sieve, struct slice rest, struct buffer *accepted)
{
	struct annotation_client client;
	int size = annotation_parse_greeting(rest, &client);

	sieve->is_rubbish = size < 0;
	sieve->greeted = size > 0;
	buffer_add(accepted, rest.data, MAX(size, 0));
	return MAX(size, 0);
}

static size_t take_skipped(struct sieve *sieve, struct slice rest)
{
	size_t size = MIN(sieve->skip, rest.size);

	sieve->skip -= size;
	return size;
}

static size_t take_message(struct sieve *sieve, struct slice rest, struct buffer *accepted)
{
	sieve->is_rubbish = !*rest.data || (uint8_t)*rest.data > CODE_MAX;
	if (sieve->is_rubbish || rest.size < ANNOTATION_HEADER_SIZE)
		return 0;
	uint32_t size = load_le32(rest.data + 1);

	if (size > ANNOTATION_SIZE_MAX) {
		sieve->skip = size;
		sieve->oversized++;
		return ANNOTATION_HEADER_SIZE;
	}
	struct slice message = { .data = rest.data, .size = ANNOTATION_HEADER_SIZE + size };

	if (rest.size < message.size)
		return 0;
	sieve->is_rubbish = !annotation_is_sound(message);
	if (!sieve->is_rubbish)
		buffer_add(accepted, message.data, message.size);
	return message.size;
}

void sieve_filter(struct sieve *sieve, struct buffer *accepted)
{
	struct slice rest = { .data = sieve->pending.data, .size = sieve->pending.size };

	for (size_t used = 1; used && rest.size && !sieve->is_rubbish;
	     rest = slice_from(rest, used)) {
		if (!sieve->greeted)
			used = take_greeting(sieve, rest, accepted);
		else if (sieve->skip)
			used = take_skipped(sieve, rest);
		else
			used = take_message(sieve, rest, accepted);
	}
	buffer_drop_front(&sieve->pending, sieve->pending.size - rest.size);
}
