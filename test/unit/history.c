/* A flight recorder's history stays within its limit, however long and whatever comes and goes. */
#include "check.h"
#include "gator-record/history/excerpt.h"

enum { LIMIT = 200000, PROCESSES = 200000, PER_TICK = 50 };

#define TICK_NS (100 * NS_PER_MS)

static void annotate(struct history *history, int32_t pid, int64_t now)
{
	struct buffer stream = { 0 }, body = { 0 };

	annotation_add_greeting(&stream, (struct annotation_client){ .tid = pid, .pid = pid });
	pack(&body, 1, 0, ANNOTATION_ABSOLUTE);
	pack(&stream, ANNOTATION_COUNTER);
	pack_le32(&stream, body.size);
	buffer_add(&stream, body.data, body.size);
	annotation_add_value(&stream, &(struct annotation_head){ .clock = now, .number = 1 });

	/* A client's clock may be far out. */
	annotation_add_marker(&stream, now + 1000 * NS_PER_SEC, "from the future");
	history_add_annotations(history, pid, (struct slice){ stream.data, stream.size }, now);
	history_add_annotations(history, pid, (struct slice){ 0 }, now);
	buffer_free(&stream);
	buffer_free(&body);
}

static void live_and_die(struct history *history, int32_t pid, int64_t now)
{
	struct location stack[] = { { .image = 2, .offset = pid }, { .image = 3 } };
	const struct event life[] = {
		{ .kind = EVENT_THREAD,
		  .tid = pid,
		  .thread = { .change = THREAD_LINKED, .pid = pid } },
		{ .kind = EVENT_SWITCH, .tid = pid },
		{ .kind = EVENT_SAMPLE, .tid = pid, .sample = { .stack = stack, .depth = 2 } },
		{ .kind = EVENT_WAIT, .tid = pid, .sample = { .stack = stack, .depth = 2 } },
		{ .kind = EVENT_COUNTER, .tid = pid, .counter.value = pid },
		{ .kind = EVENT_THREAD, .tid = pid, .thread.change = THREAD_EXITED },
		{ .kind = EVENT_SWITCH, .tid = IDLE_TID },
	};

	array_foreach(step, life) {
		struct event event = *step;

		event.time = now;
		history_add(history, &event);
		CHECK(journal_size(&history->journal) <= LIMIT);
	}
	annotate(history, pid, now);
}

/* Returns how far back it reaches in the end. */
static int64_t fly(int64_t keep_ns)
{
	struct capture_facts facts;
	struct history history;
	int64_t now = 0;

	facts_init(&facts);
	facts_add_figure(&facts, PROCESS_RESIDENT);
	history_init(&history, &facts, LIMIT);
	for (int32_t pid = 1; pid <= PROCESSES; pid++) {
		live_and_die(&history, pid, now += TICK_NS / PER_TICK);
		if (pid % PER_TICK == 0)
			history_add_tick(&history, now, now - keep_ns - TICK_REACH_NS);
	}

	/* Exited threads stay for two seconds, and are swept each second. */
	CHECK(history.threads.by_tid.count <= 35 * PER_TICK);
	CHECK(history.counters.levels.count <= 15 * PER_TICK);
	CHECK(history.annotations.counters.count <= 15 * PER_TICK);
	CHECK(history.annotations.clients.count <= 1);
	CHECK(!history.annotations.has_overflowed);

	int64_t start = excerpt_choose_start(&history, now - keep_ns);

	CHECK(start % TICK_NS == 0);
	history_free(&history);
	facts_free(&facts);
	return now - start;
}

int main(void)
{
	CHECK(fly(NS_PER_SEC) == NS_PER_SEC);
	CHECK(fly(1050 * NS_PER_MS) == 1100 * NS_PER_MS);

	/* A life takes between 100 and 200 bytes, and there are 500 in a second. */
	int64_t kept = fly(60 * NS_PER_SEC);

	CHECK(kept >= 1500 * NS_PER_MS && kept <= 4 * NS_PER_SEC);
	return check_status();
}
