/* Makes a request of an entry in a configuration, or says why this machine cannot meet it. */
#include "gator-record/recorder.h"
#include "util/text.h"

static struct request describe(struct recorder *recorder, const struct entry *entry)
{
	struct catalogue *catalogue = &recorder->inventory.catalogue;
	struct pool *pool = &recorder->capture.facts.pool;
	int slot;
	const struct counter_set *set = catalogue_set_of_slot(catalogue, entry->counter, &slot);
	const struct catalogue_event *event =
		catalogue_find(catalogue, entry->counter, entry->code);
	struct capture_counter counter = { .name = pool_strdup(pool, entry->counter),
					   .event = NO_EVENT_CODE,
					   .count = entry->count };

	if (!event)
		event = catalogue_add_tracepoint(catalogue, entry->counter);
	if (!event && set && entry->code != NO_EVENT_CODE)
		event = catalogue_raw_event(catalogue, set, entry->code);
	if (!event) {
		counter.style =
			style_plain(entry->title ? pool_strdup(pool, entry->title) : counter.name,
				    entry->name ? pool_strdup(pool, entry->name) : "");
		return (struct request){ .counter = counter };
	}
	counter.style = event->style;
	counter.mnemonic = event->mnemonic;
	counter.event = event->pmu ? NO_EVENT_CODE : event->code;
	if (catalogue_is_slot(catalogue, entry->counter)) {
		counter.set = set->name;
		counter.name = pool_printf(pool, "%s%d", counter.set, slot);
	} else {
		counter.name = counter_machine_wide_name(event->counter);
	}
	if (!*counter.style.title)
		counter.style.title = counter.name;
	return (struct request){ .counter = counter, .event = event };
}

/* The PMUs of the ARM11 and of the Cortex-A5, A8 and A9 cannot tell the kernel from programs. */
static const char *settle_exclusion(struct recorder *recorder, struct request *request)
{
	const struct binding *binding = &request->binding;
	struct perf_event_attr attr = { .type = binding->type, .config = binding->config };

	if (!binding->pmu || binding->pmu->is_uncore || !recorder_excludes_kernel(recorder) ||
	    !perf_refuses_exclusion(attr))
		return NULL;
	if (recorder->access.level < PERF_OWN_PROCESSES)
		return pool_printf(
			&recorder->capture.facts.pool,
			"its PMU cannot leave out the kernel, which only root may count while %s",
			recorder->access.obstacle.cause);
	request->includes_kernel = perf_can_open(attr);
	if (request->includes_kernel)
		recorder_warn(recorder, DOUBT_COUNTER, NULL,
			      "the PMU %s cannot leave out the kernel, so its counters include it",
			      binding->pmu->name);
	return NULL;
}

void request_add(struct recorder *recorder, const struct entry *entry, int64_t charge_period)
{
	struct request request = describe(recorder, entry);
	const char *reason = request.event ? machine_bind(recorder->inventory.target.machine,
							  request.event, &request.binding)
					   : "no events file describes it";

	vec_foreach(earlier, &recorder->requests) {
		if (earlier->event == request.event) {
			earlier->counter.count = MAX(earlier->counter.count, entry->count);
			return;
		}
		if (text_equal(earlier->counter.name, request.counter.name) && !reason)
			reason = "an earlier entry holds its slot";
	}
	request.metrics =
		pool_strdup(&recorder->capture.facts.pool, entry->metrics ? entry->metrics : "");
	request.charge_period = charge_period;
	if (!reason)
		reason = settle_exclusion(recorder, &request);
	if (reason)
		request_skip(recorder, &request, reason);
	else
		vec_push(&recorder->requests, request);
}
