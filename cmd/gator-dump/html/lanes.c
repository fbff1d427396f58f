#include "gator-dump/html/lanes.h"

#include "gator-dump/analysis/series.h"
#include "gator-dump/bytes.h"

#include <math.h>

/* The first attempt at coarsening; each further one has a quarter as many. */
#define COARSE_BINS 200000

enum lane_form {
	FORM_TIME,    /* an interval's amount is its length */
	FORM_AMOUNTS, /* each has an amount, spread evenly over it */
	FORM_LEVELS,  /* each has a value that holds throughout */
	FORM_MEANS,   /* levels averaged over bins, times MEAN_SCALE to keep their fractions */
};

#define MEAN_SCALE 1024

struct interval {
	int64_t start, end;
	double value;
};

struct lane {
	uint32_t source; /* an enum activity, or ACTIVITIES plus a counter's index */
	int32_t core;
	const struct thread *thread;
	enum lane_form form;
	struct interval open; /* may still grow; `end` is -1 if there is none */
	struct interval held; /* a level's last value, whose end is not known yet */
	double remainder;     /* what rounding has left over, so that totals hold */
	int64_t packed_until;
	size_t count;
	struct buffer packed;
};

static struct lane *lane_of(struct lanes *lanes, uint32_t source, int32_t core,
			    const struct thread *thread, enum lane_form form)
{
	struct idmap_slot *slot = idmap_put(&lanes->by_key, series_key(source, core, thread));

	if (!slot->pointer) {
		struct lane *lane = xzalloc(1, sizeof(*lane));

		*lane = (struct lane){ .source = source,
				       .core = core,
				       .thread = thread,
				       .form = form,
				       .open.end = -1,
				       .held.end = -1 };
		vec_push(&lanes->all, lane);
		slot->pointer = lane;
	}
	return slot->pointer;
}

static int64_t rounded_value(struct lane *lane)
{
	double exact = lane->open.value * (lane->form == FORM_MEANS ? MEAN_SCALE : 1);
	double bounded = fmin(fmax(exact + lane->remainder, -9e18), 9e18);

	lane->remainder = bounded - round(bounded);
	return llround(bounded);
}

static void pack_open(struct lanes *lanes, struct lane *lane)
{
	struct interval *open = &lane->open;
	int64_t start = MAX(open->start, lane->packed_until), end = MAX(open->end, start);
	size_t before = lane->packed.size;

	if (open->end < 0)
		return;
	bytes_add_varint(&lane->packed, start - lane->packed_until);
	bytes_add_varint(&lane->packed, end - start);
	if (lane->form != FORM_TIME)
		bytes_add_signed(&lane->packed, rounded_value(lane));
	lane->packed_until = end;
	lane->count++;
	lanes->size += lane->packed.size - before;
	open->end = -1;
}

static void add_exact(struct lanes *lanes, struct lane *lane, struct interval next)
{
	bool continues = lane->open.end == next.start &&
			 (lane->form == FORM_TIME ||
			  (lane->form == FORM_LEVELS && lane->open.value == next.value));

	if (continues) {
		lane->open.end = next.end;
	} else {
		pack_open(lanes, lane);
		lane->open = next;
	}
}

/* Adds a piece that lies within one bin, or that covers whole bins. */
static void add_piece(struct lanes *lanes, struct lane *lane, struct interval piece)
{
	struct interval *open = &lane->open;
	int64_t bin = piece.start - piece.start % lanes->quantum;
	bool is_level = lane->form == FORM_MEANS;

	if (open->end <= bin) {
		pack_open(lanes, lane);
		*open = piece;
		if (!is_level) {
			open->start = MAX(bin, lanes->dump->from);
			open->end = MAX(piece.end,
					MIN(add_saturating(bin, lanes->quantum), lanes->dump->to));
		}
	} else if (!is_level) {
		open->value += piece.value;
		open->end = MAX(open->end, piece.end);
	} else if (piece.end > open->end) {
		open->value += (piece.value - open->value) * (double)(piece.end - piece.start) /
			       (double)(piece.end - open->start);
		open->end = piece.end;
	}
}

static void add_coarse(struct lanes *lanes, struct lane *lane, struct interval whole)
{
	int64_t quantum = lanes->quantum, start = whole.start;

	do {
		int64_t boundary = start % quantum
					   ? add_saturating(start - start % quantum, quantum)
					   : whole.end - whole.end % quantum;
		int64_t end = boundary > start ? MIN(boundary, whole.end) : whole.end;
		double share = lane->form == FORM_MEANS || whole.end == whole.start
				       ? 1
				       : (double)(end - start) / (double)(whole.end - whole.start);

		add_piece(lanes, lane,
			  (struct interval){
				  .start = start, .end = end, .value = whole.value * share });
		start = end;
	} while (start < whole.end);
}

/* Once over the limit nothing more is kept, since the pass will be made again. */
static void add_interval(struct lanes *lanes, struct lane *lane, struct interval interval)
{
	interval.start = MIN(MAX(interval.start, lanes->dump->from), lanes->dump->to);
	interval.end = MAX(MIN(interval.end, lanes->dump->to), interval.start);
	if (lanes->size <= lanes->limit)
		(lanes->quantum ? add_coarse : add_exact)(lanes, lane, interval);
}

static void add_time(struct lanes *lanes, const struct span *span, enum activity activity)
{
	struct lane *lane = lane_of(lanes, activity, span->core, span->thread,
				    lanes->quantum ? FORM_AMOUNTS : FORM_TIME);

	add_interval(lanes, lane,
		     (struct interval){ .start = span->start,
					.end = span->end,
					.value = (double)(span->end - span->start) });
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	add_time(self, span, (enum activity)mode);
}

static void on_span(void *self, const struct span *span, enum span_state state)
{
	if (state != SPAN_RUNNING)
		add_time(self, span, (enum activity)(ACTIVITY_RUNNING + state));
}

static void end_level(struct lanes *lanes, struct lane *lane, int64_t time)
{
	if (lane->held.end >= 0 && (time > lanes->dump->from || !lanes->dump->from))
		add_interval(lanes, lane,
			     (struct interval){ .start = lane->held.start,
						.end = time,
						.value = lane->held.value });
}

static void on_level(void *self, const struct thread *thread, const struct event *event)
{
	struct lanes *lanes = self;
	struct lane *lane = lane_of(lanes, ACTIVITIES + event->counter.index, event->core, thread,
				    lanes->quantum ? FORM_MEANS : FORM_LEVELS);

	end_level(lanes, lane, event->time);
	lane->held = (struct interval){ .start = event->time,
					.end = 0,
					.value = (double)event->counter.value };
}

static void on_counter(void *self, const struct thread *thread, const struct event *event,
		       int64_t since)
{
	struct lanes *lanes = self;
	const struct counter_style *style =
		&lanes->dump->meta->counters.items[event->counter.index].style;

	if (!style_is_increment(style)) {
		on_level(lanes, thread, event);
		return;
	}
	struct lane *lane = lane_of(lanes, ACTIVITIES + event->counter.index, event->core, thread,
				    FORM_AMOUNTS);

	if (event->counter.value)
		add_interval(lanes, lane,
			     (struct interval){ .start = style->class == CLASS_DELTA ? since
										     : event->time,
						.end = event->time,
						.value = (double)event->counter.value });
}

static int64_t last_known_time(const struct dump *dump, const struct lane *lane)
{
	if (lane->source < ACTIVITIES)
		return dump->to;
	return counter_level_end(&dump->meta->counters.items[lane->source - ACTIVITIES], dump->to);
}

static void gather_once(struct lanes *lanes)
{
	replay_for(lanes->dump, (struct observer){ .self = lanes,
						   .span = on_span,
						   .activity = on_activity,
						   .counter = on_counter,
						   .earlier_level = on_level });
	vec_foreach(lane, &lanes->all) {
		end_level(lanes, *lane, last_known_time(lanes->dump, *lane));
		pack_open(lanes, *lane);
	}
}

void lanes_gather(struct lanes *lanes, struct dump *dump, size_t most)
{
	*lanes = (struct lanes){ .dump = dump, .limit = most };
	gather_once(lanes);
	for (int64_t bins = COARSE_BINS; lanes->size > lanes->limit; bins /= 4) {
		lanes_free(lanes);
		*lanes = (struct lanes){ .dump = dump,
					 .quantum = fitting_bin_width(dump, bins),
					 .limit = bins < 4 ? SIZE_MAX : most };
		gather_once(lanes);
	}
}

void lanes_free(struct lanes *lanes)
{
	vec_foreach(lane, &lanes->all) {
		buffer_free(&(*lane)->packed);
		free(*lane);
	}
	vec_free(&lanes->all);
	idmap_free(&lanes->by_key);
}

void lanes_pack(const struct lanes *lanes, struct buffer *out)
{
	bytes_add_varint(out, lanes->all.count);
	vec_foreach(entry, &lanes->all) {
		const struct lane *lane = *entry;

		bytes_add_varint(out, lane->source);
		bytes_add_signed(out, lane->core);
		bytes_add_signed(out, lane->thread ? (int64_t)lane->thread->index : -1);
		bytes_add_varint(out, lane->form);
		bytes_add_varint(out, lane->count);
		buffer_add(out, lane->packed.data, lane->packed.size);
	}
}
