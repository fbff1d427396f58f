#include "apc/backtrace.h"

#include "apc/protocol.h"
#include "util/hash.h"

/* Far deeper than any unwinder goes; it bounds what a damaged frame can allocate. */
#define STACK_DEPTH_MAX 65536

#define NUMBERS_BEFORE_STACK 3

/* A byte of a packed number has this bit unless it is the last. */
#define CONTINUES 0x80

void backtrace_pack_stack(struct buffer *out, struct cookies *cookies, const struct location *stack,
			  size_t depth)
{
	char *at = buffer_reserve(out, (2 * depth + 1) * PACKED_MAX);
	uint64_t image = IMAGE_KERNEL;
	int32_t cookie = COOKIE_KERNEL;

	/* Most frames are in the same file as the last. The kernel's may each be in a module. */
	for (size_t i = 0; i < depth; i++) {
		struct location frame = stack[i];

		if (frame.image == IMAGE_KERNEL)
			cookie = cookie_of_kernel_frame(cookies, &frame.offset);
		else if (frame.image != image)
			cookie = cookie_of_image(cookies, frame.image);
		image = frame.image;
		at = pack_at(pack_at(at, cookie), (int64_t)frame.offset);
	}
	out->size = pack_at(at, COOKIE_END) - out->data;
}

/* Whether an odd number of packed numbers end in these bytes. */
static bool holds_odd_count(const char *bytes, size_t size)
{
	uint64_t parity = size % 2 * CONTINUES;
	size_t at = 0;

	for (; at + sizeof(parity) < size; at += sizeof(parity))
		parity ^= load_word(bytes + at);

	/* The last word overlaps the one before, which saves a loop of unpredictable length. */
	if (at)
		parity ^= load_word(bytes + size - sizeof(parity)) >>
			  8 * (at + sizeof(parity) - size);
	else
		while (at < size)
			parity ^= (uint8_t)bytes[at++];
	parity ^= parity >> 32;
	parity ^= parity >> 16;
	parity ^= parity >> 8;
	return parity & CONTINUES;
}

/*
 * The end is the first byte of its value that is a whole number, not the tail of a longer one, and
 * that stands where a cookie would.
 */
struct slice backtrace_skip(struct cursor *in)
{
	const char *at = in->at;
	bool is_offset = false;

	for (int left = NUMBERS_BEFORE_STACK; left && at < in->end; at++)
		left -= !(*at & CONTINUES);
	for (const char *counted = at; (at = memchr(at, COOKIE_END, in->end - at)); at++) {
		if (at[-1] & CONTINUES)
			continue;
		is_offset ^= holds_odd_count(counted, at - counted);
		counted = at;
		if (!is_offset)
			return unpack_bytes(in, at + 1 - in->at);
	}
	return unpack_bytes(in, UINT64_MAX);
}

static bool has_frame(const struct cursor *in)
{
	return cursor_left(in) > 1;
}

static void unpack_frame(struct cursor *in, location_list *frames)
{
	uint32_t cookie = unpack32(in);

	vec_push(frames, (struct location){ .image = cookie, .offset = unpack_long(in) });
	if (frames->count > STACK_DEPTH_MAX)
		cursor_fail(in);
}

void backtrace_unpack_stack(struct cursor *in, location_list *frames)
{
	frames->count = 0;
	while (cursor_left(in) && *in->at != COOKIE_END)
		unpack_frame(in, frames);
	unpack_bytes(in, 1);
}

static bool is_in_kernel(const struct location *frame, const struct idmap *modules)
{
	return frame->image == COOKIE_KERNEL || (modules && idmap_find(modules, frame->image));
}

bool backtrace_unpack_top(struct slice body, const struct idmap *modules,
			  struct backtrace *backtrace, location_list *frames)
{
	struct cursor in = cursor_over(body.data, body.size);

	backtrace->cookie = unpack32(&in);
	backtrace->pid = unpack32(&in);
	backtrace->tid = unpack32(&in);
	frames->count = 0;
	while (has_frame(&in) &&
	       (!frames->count || is_in_kernel(&frames->items[frames->count - 1], modules)))
		unpack_frame(&in, frames);
	backtrace->callers = unpack_bytes(&in, cursor_left(&in));
	return !in.failed && frames->count;
}

bool backtrace_unpack_callers(const struct backtrace *backtrace, location_list *frames)
{
	struct cursor in = cursor_over(backtrace->callers.data, backtrace->callers.size);

	while (has_frame(&in))
		unpack_frame(&in, frames);
	return !in.failed;
}
