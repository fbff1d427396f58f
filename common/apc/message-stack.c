/* Backtrace messages, whose stacks are pairs of a cookie and an offset and end with COOKIE_END. */
#include "apc/message.h"
#include "apc/protocol.h"

/* Far deeper than any unwinder goes; it bounds what a damaged frame can allocate. */
#define STACK_DEPTH_MAX 65536

/* A byte of a packed number has this bit unless it is the last. */
#define CONTINUES 0x80

static bool unpack_frame(struct cursor *in, location_list *stack)
{
	struct location frame = { .image = (uint32_t)unpack32(in) };

	frame.offset = unpack_offset(in);
	vec_push(stack, frame);
	return !in->failed && stack->count <= STACK_DEPTH_MAX;
}

static bool is_at_end_of_stack(const struct cursor *in)
{
	return cursor_left(in) && *in->at == COOKIE_END;
}

/* Whether an odd number of packed numbers end in these bytes. */
static bool holds_odd_count(const char *at, const char *end)
{
	uint64_t parity = (end - at) % 2 * CONTINUES, word;

	for (; end - at >= (ptrdiff_t)sizeof(word); at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		parity ^= word;
	}
	for (; at < end; at++)
		parity ^= (uint8_t)*at;
	parity ^= parity >> 32;
	parity ^= parity >> 16;
	parity ^= parity >> 8;
	return parity & CONTINUES;
}

/*
 * Finds the end without decoding anything. It is the first byte of that value that is a whole
 * number, not the tail of a longer one, and that stands where a cookie would.
 */
static struct slice skip_callers(struct cursor *in)
{
	const char *counted = in->at;
	bool is_offset = false;

	for (const char *at = in->at; (at = memchr(at, COOKIE_END, in->end - at)); at++) {
		if (at > in->at && (at[-1] & CONTINUES))
			continue;
		is_offset ^= holds_odd_count(counted, at);
		counted = at;
		if (!is_offset)
			return unpack_bytes(in, at + 1 - in->at);
	}
	cursor_fail(in);
	return (struct slice){ .data = in->at };
}

static bool unpack_callers(struct decoder *decoder, struct message *message)
{
	struct cursor in = cursor_over(message->bytes.data, message->bytes.size);

	while (!is_at_end_of_stack(&in))
		if (!unpack_frame(&in, &decoder->stack))
			return false;
	message->stack = decoder->stack.items;
	message->depth = decoder->stack.count;
	return true;
}

bool decoder_unpack_callers(struct decoder *decoder, struct message *message)
{
	if (unpack_callers(decoder, message))
		return true;
	decoder->in.at = decoder->in.end;
	return false;
}

static bool unpack_top(struct cursor *in, location_list *stack)
{
	stack->count = 0;
	while (!is_at_end_of_stack(in)) {
		if (!unpack_frame(in, stack))
			return false;
		if (stack->items[stack->count - 1].image != COOKIE_KERNEL)
			break;
	}
	return stack->count;
}

bool decode_backtrace(struct decoder *decoder, struct message *message)
{
	struct cursor *in = &decoder->in;

	message->type = MESSAGE_BACKTRACE;
	message->time = unpack_time(in);
	message->cookie = unpack32(in);
	message->pid = unpack32(in);
	message->tid = unpack32(in);
	if (message->core < 0 || !unpack_top(in, &decoder->stack))
		return cursor_fail(in);
	message->stack = decoder->stack.items;
	message->depth = decoder->stack.count;
	message->bytes = skip_callers(in);
	if (!decoder->leaves_callers_packed && !unpack_callers(decoder, message))
		return cursor_fail(in);
	return true;
}
