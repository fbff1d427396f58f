/* What it means for the capture that a ring has dropped records. */
#include "gator-record/perf/session.h"

/* The kernel's count for one event on the core, or with NULL for all. */
static uint64_t count_lost(const struct perf_core *core, const struct perf_event *event)
{
	struct perf_reading reading;
	uint64_t words[PERF_READING_WORDS], lost = 0;

	vec_foreach(handle, &core->handles)
		if ((!event || handle->event == event) &&
		    (handle->event->attr.read_format & FORMAT_LOST) &&
		    perf_handle_read(handle, words, ARRAY_SIZE(words), &reading))
			lost += reading.lost;
	return lost;
}

/*
 * Other processes' samples can fill a ring. Nothing of ours is missing if none of our threads was
 * on the core, and no record of one's arrival has been dropped since.
 */
static bool spared_the_subject(struct perf_session *session, struct moment at)
{
	struct perf_core *core = &session->cores.items[at.core];

	if (session->system_wide || !(session->loss_format & FORMAT_LOST))
		return false;
	uint64_t lost = count_lost(core, session->tracking);

	if (lost != core->tracking_lost) {
		core->tracking_lost = lost;
		core->tracking_whole_since = recorder_now(session->recorder);
	}
	return core->tracking_whole_since <= at.previous &&
	       tracker_running(session->tracker, at.core) == IDLE_TID;
}

bool gaps_take_report(struct perf_session *session, struct moment at, uint64_t lost)
{
	session->cores.items[at.core].lost += lost;
	tracker_date_switch(session->tracker, (struct moment){ .core = at.core }, IDLE_TID);
	return !spared_the_subject(session, at);
}

/*
 * Some kernels add to their count the timer's periods that passed while interrupts were off, when
 * no record was dropped. So it is asked for only if the ring was full.
 */
static void end_gap(struct perf_session *session, struct moment at)
{
	const struct perf_core *core = &session->cores.items[at.core];
	uint64_t lost;

	if (core->next && core->next->type == PERF_RECORD_LOST) {
		lost = perf_record_words(core->next)[1];
	} else if (!core->next && ring_ends_full(&core->ring)) {
		lost = count_lost(core, NULL);
		lost -= MIN(lost, core->lost);
	} else {
		return;
	}
	if ((lost || !(session->loss_format & FORMAT_LOST)) && gaps_take_report(session, at, lost))
		tracker_gap(session->tracker, at, lost);
}

void gaps_end(struct perf_session *session, int64_t end)
{
	for (size_t core = 0; core < session->cores.count; core++)
		end_gap(session, (struct moment){ .core = (int32_t)core,
						  .time = end,
						  .previous = session->cores.items[core].latest });
}
