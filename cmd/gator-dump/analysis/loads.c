#include "gator-dump/analysis/loads.h"

#include "util/text.h"

static void add_time(struct loads *loads, int32_t core, enum cpu_mode mode, int64_t ns)
{
	struct core_load *load = vec_at(&loads->cores, core);
	int64_t *total = mode == MODE_IDLE ? &load->idle_ns : &load->running_ns;

	*total = add_saturating(*total, ns);
	if (mode == MODE_USER)
		load->user_ns = add_saturating(load->user_ns, ns);
	else if (mode == MODE_SYSTEM)
		load->system_ns = add_saturating(load->system_ns, ns);
}

static void on_activity(void *self, const struct span *span, enum cpu_mode mode)
{
	add_time(self, span->core, mode, span->end - span->start);
}

static void on_gap(void *self, const struct span *gap)
{
	struct core_load *load = vec_at(&((struct loads *)self)->cores, gap->core);

	load->unknown_ns = add_saturating(load->unknown_ns, gap->end - gap->start);
}

/* MODE_BUSY for a counter that is not one of a core's times. */
static enum cpu_mode mode_polled_by(const struct capture_counter *counter)
{
	if (text_equal(counter->name, COUNTER_USER_TIME))
		return MODE_USER;
	if (text_equal(counter->name, COUNTER_SYSTEM_TIME))
		return MODE_SYSTEM;
	return text_equal(counter->name, COUNTER_IDLE_TIME) ? MODE_IDLE : MODE_BUSY;
}

static bool is_polled_time(const struct capture_counter *counter)
{
	return mode_polled_by(counter) != MODE_BUSY;
}

static void on_amount(void *self, const struct counter_span *amount, struct share in_view)
{
	struct loads *loads = self;
	const struct capture_counter *counter =
		&loads->view->facts->counters.items[amount->counter];

	if (is_polled_time(counter) && amount->core != NO_CORE)
		add_time(loads, amount->core, mode_polled_by(counter), in_view.whole);
}

static void mark_unknown(const struct loads *loads, struct core_load *load)
{
	const struct view *view = loads->view;

	if (loads->is_polled)
		return;
	if (view->facts->no_switches)
		load->running_ns = -1;
	if (view->facts->no_switches || !view_knows_idle(view))
		load->idle_ns = -1;
	if (!facts_show_modes(view->facts))
		load->user_ns = load->system_ns = -1;
}

static void finish(void *self)
{
	struct loads *loads = self;
	const struct view *view = loads->view;
	bool knows_gaps = view_losses(view).unknown_ns >= 0;
	size_t kept = 0;

	vec_at(&loads->cores, MAX(view->facts->stated_cores, 1) - 1);
	for (size_t core = 0; core < loads->cores.count; core++) {
		struct core_load load = loads->cores.items[core];

		load.core = (int32_t)core;
		if (!knows_gaps)
			load.unknown_ns = -1;
		mark_unknown(loads, &load);
		if (filter_has_core(view->filter, load.core))
			loads->cores.items[kept++] = load;
	}
	loads->cores.count = kept;
}

/* Polled times are the whole machine's, so they cannot stand for some of its threads. */
static bool can_poll(const struct view *view)
{
	vec_foreach(counter, &view->facts->counters)
		if (is_polled_time(counter))
			return view->facts->no_switches && view_has_all_threads(view);
	return false;
}

struct observer loads_observer(struct loads *loads, const struct view *view)
{
	*loads = (struct loads){ .view = view, .is_polled = can_poll(view) };
	return (struct observer){ .self = loads,
				  .activity = on_activity,
				  .gap = on_gap,
				  .needs_counter = is_polled_time,
				  .amount = loads->is_polled ? on_amount : NULL,
				  .end = finish };
}

void loads_free(struct loads *loads)
{
	vec_free(&loads->cores);
}
