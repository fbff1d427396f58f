#include "apc/charge-reader.h"

#include "apc/backtrace.h"
#include "apc/protocol.h"

#include <math.h>

static void doubt_damaged_charges(const struct charge_reader *charges)
{
	doubts_add(charges->delivery->doubts, DOUBT_DAMAGE,
		   "the file %s is damaged, so some counts by function are missing",
		   APC_EXTRAS_FILE);
}

void charge_reader_advance(struct charge_reader *charges)
{
	const struct extras *extras = &charges->delivery->reader->extras;

	while (!cursor_left(&charges->in)) {
		if (charges->next_frame == extras->charges.count) {
			charges->time = INT64_MAX;
			return;
		}
		if (apc_data_load(&extras->data, &extras->charges.items[charges->next_frame++],
				  &charges->bytes) < 0)
			doubt_damaged_charges(charges);
		charges->in = cursor_over(charges->bytes.data, charges->bytes.size);
	}
	int64_t time = unpack_within(&charges->in, 0, TIME_MAX);

	charges->time = MAX(charges->time, time);
}

static bool unpack_stack(struct charge_reader *charges, struct event *charge)
{
	const struct apc_reader *reader = charges->delivery->reader;
	struct slice body = backtrace_skip(&charges->in);
	struct backtrace backtrace;

	if (charges->in.failed || !backtrace_unpack_top(body, NULL, &backtrace, &charges->frames) ||
	    !backtrace_unpack_callers(&backtrace, &charges->frames))
		return false;
	vec_foreach(frame, &charges->frames)
		reader_locate(reader, frame);
	charge->tid = backtrace.tid;
	charge->sample.pid = backtrace.pid;
	charge->sample.executable = reader_image(reader, backtrace.cookie);
	charge->sample.stack = charges->frames.items;
	charge->sample.depth = charges->frames.count;
	return true;
}

void charge_reader_deliver(struct charge_reader *charges)
{
	const struct apc_reader *reader = charges->delivery->reader;
	struct cursor *in = &charges->in;
	struct event charge = { .kind = EVENT_CHARGE,
				.time = charges->time,
				.core = unpack_core_number(in) };
	const struct idmap_slot *counter =
		idmap_find(&reader->counter_by_key, (uint32_t)unpack32(in));
	int64_t amount = unpack_within(in, 0, INT64_MAX);

	if (counter && unpack_stack(charges, &charge)) {
		double scale = reader->capture.facts.counters.items[counter->index].charge_scale;

		charge.sample.counter = counter->index;
		charge.sample.amount = llround(fmin((double)amount * scale, AMOUNT_MAX));
		event_emit(&charges->delivery->sink, &charge);
	} else {
		doubt_damaged_charges(charges);
		in->at = in->end;
	}
	charge_reader_advance(charges);
}

void charge_reader_free(struct charge_reader *charges)
{
	buffer_free(&charges->bytes);
	vec_free(&charges->frames);
}
