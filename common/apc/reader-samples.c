#include "apc/reader-samples.h"

#include "apc/backtrace.h"

void sample_reader_free(struct sample_reader *reader)
{
	vec_free(&reader->frames);
	stack_cache_free(&reader->bodies);
	stack_cache_free(&reader->callers);
}

size_t sample_reader_first_frame(const struct sample_reader *reader,
				 const struct frame_stream *stream)
{
	if (reader->query->wanted & EARLIER_SAMPLES)
		return 0;
	return frames_find_time(&reader->delivery->reader->data, &stream->frames, 0,
				reader->query->from);
}

static bool wants_stack(const struct event_query *query, int64_t time)
{
	return (query->wanted & WHOLE_STACKS) && MAX(time, 0) >= query->from && time < query->to;
}

bool sample_batch_fill(struct sample_batch *batch, const struct sample_reader *reader,
		       struct decoder *decoder)
{
	enum decoded decoded = DECODED_ALL;
	struct message message;
	size_t count = 0;

	while (count < SAMPLE_BATCH &&
	       (decoded = decoder_next(decoder, &message)) == DECODED_MESSAGE) {
		batch->samples[count] =
			(struct batched_sample){ .offset = message.offset, .time = message.time };
		batch->bodies[count++] = wants_stack(reader->query, message.time)
						 ? stack_key_for(message.bytes)
						 : (struct stack_key){ .packed = message.bytes };
	}
	if (decoded == DECODED_DAMAGE)
		doubt_damage(reader->delivery->doubts, message.offset);
	stack_cache_prefetch(&reader->bodies, batch->bodies, count);
	batch->next = 0;
	batch->count = count;
	return count;
}

static void replace_cookies(struct sample_reader *reader, size_t first)
{
	for (size_t i = first; i < reader->frames.count; i++)
		reader_locate(reader->delivery->reader, &reader->frames.items[i]);
}

/* From here on, false means damage. This begins the reader's frames, and the others add to them. */
static bool read_top(struct sample_reader *reader, struct slice body, struct backtrace *backtrace,
		     struct known_stack *known)
{
	if (!backtrace_unpack_top(body, &reader->delivery->reader->module_by_cookie, backtrace,
				  &reader->frames))
		return false;
	replace_cookies(reader, 0);
	*known = (struct known_stack){ .leaf = reader->frames.items[0],
				       .executable = reader_image(reader->delivery->reader,
								  backtrace->cookie),
				       .pid = backtrace->pid,
				       .tid = backtrace->tid };
	return true;
}

static bool read_callers(struct sample_reader *reader, const struct backtrace *backtrace)
{
	size_t top = reader->frames.count;

	if (!backtrace_unpack_callers(backtrace, &reader->frames))
		return false;
	replace_cookies(reader, top);
	return true;
}

static bool number_stack(struct sample_reader *reader, const struct backtrace *backtrace,
			 uint32_t *number)
{
	struct stacks *stacks = reader->query->stacks;
	struct stack_key key = stack_key_for(backtrace->callers);
	const struct known_stack *callers = stack_cache_find(&reader->callers, &key);
	struct known_stack new_callers = { 0 };
	size_t top = reader->frames.count;

	if (!callers) {
		if (!read_callers(reader, backtrace))
			return false;
		new_callers.number = stacks_add_callers(stacks, reader->frames.items + top,
							reader->frames.count - top);
		stack_cache_add(&reader->callers, &key, &new_callers);
		callers = &new_callers;
	}
	*number = stacks_add(stacks, reader->frames.items, top, callers->number);
	return true;
}

static void emit(const struct sample_reader *reader, struct event *sample,
		 const struct known_stack *known, const struct location *frames, size_t depth)
{
	sample->tid = known->tid;
	sample->sample.pid = known->pid;
	sample->sample.executable = known->executable;
	sample->sample.number = known->number;
	sample->sample.stack = frames;
	sample->sample.depth = depth;
	event_emit(&reader->delivery->sink, sample);
}

/* Emits the sample with as much of its stack as the query asks for. */
static bool deliver(struct sample_reader *reader, const struct stack_key *body,
		    struct event *sample)
{
	bool is_whole = wants_stack(reader->query, sample->time);
	bool is_numbered = is_whole && reader->query->stacks;
	const struct known_stack *cached =
		is_numbered ? stack_cache_find(&reader->bodies, body) : NULL;
	struct known_stack known;
	struct backtrace backtrace;

	if (cached) {
		emit(reader, sample, cached, &cached->leaf, 1);
		return true;
	}
	if (!read_top(reader, body->packed, &backtrace, &known))
		return false;
	if (is_numbered) {
		if (!number_stack(reader, &backtrace, &known.number))
			return false;
		stack_cache_add(&reader->bodies, body, &known);
	} else if (is_whole && !read_callers(reader, &backtrace)) {
		return false;
	}
	emit(reader, sample, &known, reader->frames.items, reader->frames.count);
	return true;
}

void sample_batch_deliver(struct sample_batch *batch, struct sample_reader *reader,
			  struct decoder *decoder)
{
	size_t i = batch->next++;
	struct event sample = { .kind = EVENT_SAMPLE,
				.core = decoder->frame.core,
				.time = MAX(batch->samples[i].time, 0) };

	if (deliver(reader, &batch->bodies[i], &sample))
		return;
	doubt_damage(reader->delivery->doubts, batch->samples[i].offset);
	batch->next = batch->count;
	decoder->in.at = decoder->in.end;
}
