#include "capture/capture.h"

void capture_init(struct capture *capture)
{
	*capture = (struct capture){ 0 };
	facts_init(&capture->facts);
	settings_init(&capture->settings);
}

void capture_free(struct capture *capture)
{
	facts_free(&capture->facts);
	settings_free(&capture->settings);
	losses_free(&capture->losses);
	doubts_free(&capture->doubts);
}

static void doubt_losses(const struct losses *losses, struct doubts *doubts)
{
	for (size_t core = 0; core < losses->cores.count; core++) {
		uint64_t lost = losses->cores.items[core].lost;
		uint64_t throttled = losses->cores.items[core].throttled;

		if (lost)
			doubts_add(doubts, DOUBT_LOSS, "core %zu lost %" PRIu64 " records", core,
				   lost);
		if (throttled)
			doubts_add(doubts, DOUBT_LOSS,
				   "the kernel throttled sampling %" PRIu64 " time%s on core %zu",
				   throttled, throttled == 1 ? "" : "s", core);
	}
}

static void doubt_counters(const struct capture_facts *facts, struct doubts *doubts)
{
	vec_foreach(counter, &facts->skipped_counters)
		doubts_add(doubts, DOUBT_COUNTER, "%s%s%s was not recorded: %s", counter->title,
			   *counter->label ? ": " : "", counter->label, counter->reason);
	vec_foreach(counter, &facts->counters)
		if (counter->multiplexed)
			doubts_add(
				doubts, DOUBT_COUNTER,
				"%s shared its hardware counter, so its values are scaled estimates",
				counter->name);
}

void capture_list_doubts(const struct capture *capture, struct doubts *doubts)
{
	vec_foreach(doubt, &capture->doubts.all)
		doubts_add(doubts, doubt->code, "%s", doubt->text);
	doubt_losses(&capture->losses, doubts);
	doubt_counters(&capture->facts, doubts);
}
