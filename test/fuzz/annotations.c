/*
 * A client's stream, in pieces. The reader takes it as it is, as from gatord's captures, and again
 * as the recorder's sieve leaves it, when it must find no flaw.
 */
#include "fuzz.h"

#include "apc/annotation-reader.h"
#include "gator-record/annotations/sieve.h"

enum { RAW, SCREENED, READERS };

static void check_events(struct annotations *annotations, const struct capture_facts *facts)
{
	size_t count;
	const struct event *events = annotations_collect(annotations, &count);

	for (size_t i = 0; i < count; i++) {
		const struct event *event = &events[i];

		require(event->time >= (i ? events[i - 1].time : 0) && event->core < CORES_MAX);
		if (event->kind == EVENT_COUNTER)
			require(event->counter.index < facts->counters.count);
		else
			require(event->annotation.text &&
				!event->annotation.channel == !event->annotation.group);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct capture captures[READERS];
	struct annotations *readers[READERS];
	struct sieve sieve = { 0 };
	struct buffer accepted = { 0 };

	for (int i = 0; i < READERS; i++) {
		capture_init(&captures[i]);
		readers[i] = annotations_new(&captures[i]);
	}
	for (struct slice input = { .data = (const char *)data, .size = size }; input.size;) {
		struct slice piece = fuzz_take_piece(&input);

		annotations_feed(readers[RAW], 0, piece);
		buffer_add(&sieve.pending, piece.data, piece.size);
		sieve_filter(&sieve, &accepted);
	}
	annotations_feed(readers[SCREENED], 0,
			 (struct slice){ .data = accepted.data, .size = accepted.size });
	for (int i = 0; i < READERS; i++) {
		annotations_feed(readers[i], 0, (struct slice){ 0 });
		check_events(readers[i], &captures[i].facts);
		annotations_doubt(readers[i], true, &captures[i].doubts);
		require(i == RAW || !doubts_count(&captures[i].doubts, DOUBT_FLAW));
		annotations_free(readers[i]);
		capture_free(&captures[i]);
	}
	buffer_free(&sieve.pending);
	buffer_free(&accepted);
	return 0;
}
