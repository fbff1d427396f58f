#include "apc/wait-reader.h"

#include "apc/backtrace.h"
#include "apc/protocol.h"

struct known_stack {
	size_t start, depth; /* in the reader's frames */
	uint32_t number;     /* in the query's table, or 0 */
};

static void doubt_damaged_waits(const struct wait_reader *waits)
{
	doubts_add(
		waits->delivery->doubts, DOUBT_DAMAGE,
		"the file %s is damaged, so some wake-ups and the stacks of some waits are missing",
		APC_EXTRAS_FILE);
}

static bool load_next_frame(struct wait_reader *waits)
{
	const struct extras *extras = &waits->delivery->reader->extras;
	bool is_past_range =
		waits->time > waits->query->to && !(waits->query->wanted & LATER_SWITCHES);

	if (waits->next_frame == extras->waits.count || is_past_range)
		return false;
	if (apc_data_load(&extras->data, &extras->waits.items[waits->next_frame++], &waits->bytes) <
	    0)
		doubt_damaged_waits(waits);
	waits->in = cursor_over(waits->bytes.data, waits->bytes.size);
	waits->stacks.count = waits->frames.count = waits->names.count = 0;
	pool_free(&waits->pool);
	return true;
}

/* A frame's first time counts from the start of the capture, and each other from the one before. */
static void advance(struct wait_reader *waits)
{
	int64_t base = waits->time;

	while (!cursor_left(&waits->in)) {
		base = 0;
		if (!load_next_frame(waits)) {
			waits->time = INT64_MAX;
			return;
		}
	}
	int64_t time = base + unpack_within(&waits->in, 0, TIME_MAX - base);

	waits->time = MAX(waits->time, time);
}

void wait_reader_begin(struct wait_reader *waits, const struct delivery *delivery,
		       const struct event_query *query)
{
	const struct extras *extras = &delivery->reader->extras;

	*waits = (struct wait_reader){ .delivery = delivery,
				       .query = query,
				       .next_frame = frames_find_time(&extras->data, &extras->waits,
								      0, query->recall) };
	if (query->wanted & WAIT_EVENTS)
		advance(waits);
	else
		waits->time = INT64_MAX;
}

void wait_reader_resume(struct wait_reader *waits)
{
	if (waits->time != INT64_MAX || !(waits->query->wanted & WAIT_EVENTS))
		return;
	waits->time = 0;
	advance(waits);
}

static const char *unpack_name(struct wait_reader *waits)
{
	size_t number = unpack_within(&waits->in, 1, (int64_t)waits->names.count + 1);

	if (number > waits->names.count) {
		struct slice name = unpack_string(&waits->in);

		vec_push(&waits->names, pool_copy(&waits->pool, name.data, name.size));
	}
	return number ? waits->names.items[number - 1] : "";
}

static void learn_stack(struct wait_reader *waits)
{
	struct known_stack stack = { .start = waits->frames.count };
	location_list frames = { 0 };

	backtrace_unpack_stack(&waits->in, &frames);
	stack.depth = waits->in.failed ? 0 : frames.count;
	vec_foreach(frame, &frames) {
		reader_locate(waits->delivery->reader, frame);
		vec_push(&waits->frames, *frame);
	}
	if (waits->query->stacks && (waits->query->wanted & WAIT_STACKS))
		stack.number =
			stacks_add(waits->query->stacks, frames.items, stack.depth, EMPTY_STACK);
	vec_push(&waits->stacks, stack);
	vec_free(&frames);
}

static void unpack_stack(struct wait_reader *waits, struct event *event)
{
	size_t number = unpack_within(&waits->in, 0, (int64_t)waits->stacks.count + 1);

	if (number > waits->stacks.count)
		learn_stack(waits);
	if (!number || !waits->stacks.items[number - 1].depth)
		return;
	const struct known_stack *stack = &waits->stacks.items[number - 1];

	event->sample.stack = &waits->frames.items[stack->start];
	event->sample.depth = stack->depth;
	event->sample.number = stack->number;
}

static void unpack_wakeup(struct wait_reader *waits, int64_t code, struct event *event)
{
	struct waker *waker = &event->sample.waker;
	bool is_strangers = code >= CODE_STRANGERS_WAKEUP;
	int64_t kind = code - (is_strangers ? CODE_STRANGERS_WAKEUP : CODE_WAKEUP);

	event->kind = EVENT_WAKEUP;
	waker->kind = kind < WAKER_KINDS ? (enum waker_kind)kind : WAKER_UNKNOWN;
	waker->tid = unpack32(&waits->in);
	waker->stranger = is_strangers ? unpack_name(waits) : NULL;
	unpack_stack(waits, event);
}

void wait_reader_deliver(struct wait_reader *waits)
{
	struct cursor *in = &waits->in;
	int64_t code = unpack_within(in, CODE_STRANGER, CODE_LAST_OF_WAITS);
	struct event event = { .time = waits->time, .core = unpack_core_number(in) };

	event.tid = unpack32(in);
	if (code >= CODE_WAKEUP) {
		unpack_wakeup(waits, code, &event);
	} else if (code >= CODE_WAIT && code <= CODE_WAIT + WAIT_IO) {
		event.kind = EVENT_WAIT;
		event.sample.reason = (enum wait_reason)(code - CODE_WAIT);
		unpack_stack(waits, &event);
	} else if (code == CODE_STRANGER) {
		event.kind = EVENT_STRANGER;
		event.stranger = unpack_name(waits);
	} else {
		cursor_fail(in);
	}
	if (in->failed)
		doubt_damaged_waits(waits);
	else
		event_emit(&waits->delivery->sink, &event);
	advance(waits);
}

void wait_reader_free(struct wait_reader *waits)
{
	buffer_free(&waits->bytes);
	vec_free(&waits->stacks);
	vec_free(&waits->frames);
	vec_free(&waits->names);
	pool_free(&waits->pool);
}
