#include "gator-dump/html/lanes.h"

#include "gator-dump/bytes.h"

#include <math.h>

/* The first quantum cuts the range into so many bins, and each further one into half as many. */
#define COARSE_BINS 200000

enum lane_form {
	FORM_TIME,    /* an interval's amount is its length */
	FORM_AMOUNTS, /* each has an amount, spread evenly over it */
	FORM_LEVELS,  /* each has a value that holds throughout */
	FORM_MEANS,   /* merged levels, times MEAN_SCALE to keep their fractions */
};

#define MEAN_SCALE 1024

/* A packed value is doubled to make room for its sign. */
#define VALUE_MAX 9e18

struct interval {
	int64_t start, end;
	double value;
};

struct lane {
	uint32_t source;
	int32_t core;
	const struct thread *thread;
	enum lane_form form;
	bool is_open;
	struct interval open; /* the latest, which may still grow */
	int64_t packed_until;
	size_t count;
	struct buffer packed;
};

static enum lane_form form_for(const struct lanes *lanes, enum lane_form exact)
{
	if (!lanes->quantum)
		return exact;
	return exact == FORM_TIME || exact == FORM_AMOUNTS ? FORM_AMOUNTS : FORM_MEANS;
}

static struct lane *lane_of(struct lanes *lanes, uint32_t source, int32_t core,
			    const struct thread *thread, enum lane_form form)
{
	uint64_t key = track_key(source, core, thread);
	struct lane *lane = idmap_get(&lanes->by_key, key);

	if (lane)
		return lane;
	lane = xzalloc(1, sizeof(*lane));
	*lane = (struct lane){ .source = source,
			       .core = core,
			       .thread = thread,
			       .form = form_for(lanes, form),
			       .packed_until = BEFORE_CAPTURE };
	vec_push(&lanes->all, lane);
	idmap_put(&lanes->by_key, key)->pointer = lane;
	return lane;
}

static void pack_open(struct lanes *lanes, struct lane *lane)
{
	const struct interval *open = &lane->open;
	int64_t start = MAX(open->start, lane->packed_until), end = MAX(open->end, start);
	double value = open->value * (lane->form == FORM_MEANS ? MEAN_SCALE : 1);
	size_t before = lane->packed.size;

	if (!lane->is_open)
		return;
	bytes_add_varint(&lane->packed, start - lane->packed_until);
	bytes_add_varint(&lane->packed, end - start);
	if (lane->form != FORM_TIME)
		bytes_add_signed(&lane->packed, llround(fmin(fmax(value, -VALUE_MAX), VALUE_MAX)));
	lane->packed_until = end;
	lane->count++;
	lane->is_open = false;
	lanes->size += lane->packed.size - before;
}

/* `previous_end` is that of the interval before. */
static struct interval unpack_interval(const char **at, enum lane_form form, int64_t previous_end)
{
	struct interval interval = { .start = previous_end + (int64_t)bytes_take_varint(at) };

	interval.end = interval.start + (int64_t)bytes_take_varint(at);
	if (form == FORM_TIME)
		interval.value = (double)(interval.end - interval.start);
	else
		interval.value =
			(double)bytes_take_signed(at) / (form == FORM_MEANS ? MEAN_SCALE : 1);
	return interval;
}

static void start_interval(struct lanes *lanes, struct lane *lane, struct interval interval)
{
	pack_open(lanes, lane);
	lane->open = interval;
	lane->is_open = true;
}

/* Adds time that lies within one bin, or that covers whole bins. */
static void add_to_bin(struct lanes *lanes, struct lane *lane, struct interval piece)
{
	int64_t bin = piece.start - piece.start % lanes->quantum;

	if (!lane->is_open || lane->open.end <= bin)
		start_interval(
			lanes, lane,
			(struct interval){ .start = MAX(bin, lanes->view->from),
					   .end = MIN(bin + lanes->quantum, lanes->view->to) });
	lane->open.value += piece.value;
	lane->open.end = MAX(lane->open.end, piece.end);
}

/* Every lane of time has the same bins, so that a core's threads never add up to more than all. */
static void add_binned_time(struct lanes *lanes, struct lane *lane, struct interval whole)
{
	const struct counter_span time = { .start = whole.start,
					   .end = whole.end,
					   .value = (int64_t)whole.value };
	int64_t quantum = lanes->quantum;

	for (int64_t start = whole.start, end; start < whole.end; start = end) {
		int64_t boundary = start % quantum ? start - start % quantum + quantum
						   : whole.end - whole.end % quantum;

		end = boundary > start ? MIN(boundary, whole.end) : whole.end;
		add_to_bin(lanes, lane,
			   (struct interval){
				   .start = start,
				   .end = end,
				   .value = (double)amount_share(&time, start, end).whole });
	}
}

static bool can_merge(const struct lanes *lanes, const struct lane *lane, struct interval next)
{
	const struct interval *open = &lane->open;

	if (lane->form == FORM_TIME)
		return open->end == next.start;
	if (lane->form == FORM_AMOUNTS && open->start == next.start && open->end == next.end)
		return true;
	if (lane->form != FORM_AMOUNTS && open->end == next.start && open->value == next.value)
		return true;

	/* An amount that reaches outside the view stays apart, so that its share stays right. */
	return lanes->quantum && next.end - open->start <= lanes->quantum &&
	       open->start >= lanes->view->from && next.end <= lanes->view->to;
}

static void merge(struct lane *lane, struct interval next)
{
	struct interval *open = &lane->open;

	if (lane->form == FORM_AMOUNTS)
		open->value += next.value;
	else if (lane->form == FORM_MEANS && next.end > open->end)
		open->value += (next.value - open->value) * (double)(next.end - open->end) /
			       (double)(next.end - open->start);
	open->end = MAX(open->end, next.end);
}

static void add_interval(struct lanes *lanes, struct lane *lane, struct interval next)
{
	if (lanes->quantum && lane->source < COUNTER_SOURCE(0))
		add_binned_time(lanes, lane, next);
	else if (lane->is_open && can_merge(lanes, lane, next))
		merge(lane, next);
	else
		start_interval(lanes, lane, next);
}

/* Adds all that the lane holds once more, under the present quantum. */
static void refill(struct lanes *lanes, struct lane *lane)
{
	struct lane old = *lane;
	const char *at = old.packed.data;
	struct interval interval = { .end = BEFORE_CAPTURE };

	*lane = (struct lane){ .source = old.source,
			       .core = old.core,
			       .thread = old.thread,
			       .form = form_for(lanes, old.form),
			       .packed_until = BEFORE_CAPTURE };
	lanes->size -= old.packed.size;
	for (size_t i = 0; i < old.count; i++) {
		interval = unpack_interval(&at, old.form, interval.end);
		add_interval(lanes, lane, interval);
	}
	if (old.is_open)
		add_interval(lanes, lane, old.open);
	buffer_free(&old.packed);
}

static void keep_within_limit(struct lanes *lanes)
{
	while (lanes->size > lanes->limit && lanes->quantum < view_length(lanes->view)) {
		lanes->quantum =
			lanes->quantum ? 2 * lanes->quantum
				       : fitting_bin_width(lanes->view, COARSE_BINS, lanes->finest);
		vec_foreach(lane, &lanes->all)
			refill(lanes, *lane);
	}
}

static void add_time(struct lanes *lanes, const struct span *span, uint32_t source)
{
	struct lane *lane = lane_of(lanes, source, span->core, span->thread, FORM_TIME);

	add_interval(lanes, lane,
		     (struct interval){ .start = span->start,
					.end = span->end,
					.value = (double)(span->end - span->start) });
	keep_within_limit(lanes);
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	add_time(self, span, mode);
}

static void on_span(void *self, const struct span *span, enum span_state state)
{
	if (state != SPAN_RUNNING)
		add_time(self, span, STATE_SOURCE(state));
}

static void on_gap(void *self, const struct span *gap)
{
	add_time(self, gap, ACTIVITY_UNKNOWN);
}

static void add_counter(struct lanes *lanes, const struct counter_span *span, enum lane_form form)
{
	struct lane *lane =
		lane_of(lanes, COUNTER_SOURCE(span->counter), span->core, span->thread, form);

	if (form == FORM_AMOUNTS && !span->value)
		return;
	add_interval(lanes, lane,
		     (struct interval){ .start = span->start,
					.end = span->end,
					.value = (double)span->value });
	keep_within_limit(lanes);
}

static void on_level(void *self, const struct counter_span *level)
{
	add_counter(self, level, FORM_LEVELS);
}

/* An amount goes in whole, since the page takes shares of it for ranges of its own. */
static void on_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	int64_t *last = vec_at(&((struct lanes *)self)->last_readings, amount->counter);

	(void)in_view;
	*last = MAX(*last, amount->end);
	add_counter(self, amount, FORM_AMOUNTS);
}

static bool is_drawn(const struct capture_counter *counter)
{
	return !counter->is_unchosen || counter->figure == PROCESS_RESIDENT;
}

struct observer lanes_counter_observer(struct lanes *lanes, const struct view *view, int64_t finest,
				       size_t limit)
{
	*lanes = (struct lanes){ .view = view, .finest = finest, .limit = limit };
	return (struct observer){ .self = lanes,
				  .gap = on_gap,
				  .needs_counter = is_drawn,
				  .amount = on_amount,
				  .level = on_level };
}

struct observer lanes_schedule_observer(struct lanes *lanes, const struct view *view,
					int64_t finest, size_t limit)
{
	*lanes = (struct lanes){ .view = view,
				 .finest = finest,
				 .quantum = fitting_bin_width(view, COARSE_BINS, finest),
				 .limit = limit };
	return (struct observer){ .self = lanes, .span = on_span, .activity = on_activity };
}

void lanes_free(struct lanes *lanes)
{
	vec_foreach(lane, &lanes->all) {
		buffer_free(&(*lane)->packed);
		free(*lane);
	}
	vec_free(&lanes->all);
	vec_free(&lanes->last_readings);
	idmap_free(&lanes->by_key);
}

void lanes_pack(struct lanes *lanes, struct buffer *out)
{
	bytes_add_varint(out, lanes->all.count);
	vec_foreach(entry, &lanes->all) {
		struct lane *lane = *entry;

		pack_open(lanes, lane);
		bytes_add_varint(out, lane->source);
		bytes_add_signed(out, lane->core);
		bytes_add_signed(out, lane->thread ? (int64_t)lane->thread->index : -1);
		bytes_add_varint(out, lane->form);
		bytes_add_varint(out, lane->count);
		buffer_add(out, lane->packed.data, lane->packed.size);
	}
}
