/* Where the encoder puts the scheduler's exit messages, which must never delay a switch. */
#include "apc/encoder.h"
#include "apc/pack.h"
#include "apc/protocol.h"
#include "check.h"

static void switch_to(struct apc_encoder *encoder, int32_t core, int64_t time, int32_t tid)
{
	apc_encode(encoder,
		   &(struct event){ .kind = EVENT_SWITCH, .core = core, .time = time, .tid = tid });
}

static void exit_thread(struct apc_encoder *encoder, int64_t time, int32_t tid)
{
	apc_encode(encoder, &(struct event){ .kind = EVENT_THREAD,
					     .core = NO_CORE,
					     .time = time,
					     .tid = tid,
					     .thread.change = THREAD_EXITED });
}

static bool has_frame(const struct buffer *frames, const struct buffer *body)
{
	const char *found = memmem(frames->data, frames->size, body->data, body->size);

	return found && load_le32(found - sizeof(uint32_t)) == body->size;
}

int main(void)
{
	struct capture_facts facts;
	struct intern images = { 0 };
	struct buffer frames = { 0 }, extras = { 0 }, first = { 0 }, second = { 0 };

	facts_init(&facts);
	struct apc_encoder *encoder = apc_encoder_new(&facts, &images);

	switch_to(encoder, 0, 10, 7);
	exit_thread(encoder, 20, 7);  /* while it runs */
	exit_thread(encoder, 22, 8);  /* while it does not */
	switch_to(encoder, 1, 21, 9); /* late */
	switch_to(encoder, 1, 25, 0);
	switch_to(encoder, 0, 30, 6);
	exit_thread(encoder, 40, 6); /* with no switch to follow */
	apc_encoder_end(encoder);
	apc_encoder_drain(encoder, &frames, &extras);

	pack(&first, FRAME_SCHEDULER, 0, CODE_SWITCH, 10, 7, 0, CODE_SWITCH, 30, 6, 0);
	pack(&first, CODE_SCHEDULER_EXIT, 30, 7, CODE_SCHEDULER_EXIT, 40, 6);
	pack(&second, FRAME_SCHEDULER, 1, CODE_SWITCH, 21, 9, 0);
	pack(&second, CODE_SCHEDULER_EXIT, 22, 8, CODE_SWITCH, 25, 0, 0);
	CHECK(has_frame(&frames, &first));
	CHECK(has_frame(&frames, &second));

	apc_encoder_free(encoder);
	buffer_free(&frames);
	buffer_free(&first);
	buffer_free(&second);
	facts_free(&facts);
	return check_status();
}
