/* A capture that is only a list of events, for testing the analysis without a file. */
#pragma once

#include "check.h"

#include "gator-dump/analysis/replay.h"

#include <math.h>

#define MS NS_PER_MS

#define CHECK_NEAR(got, wanted) CHECK(fabs((got) - (wanted)) < 1e-6)

struct story {
	struct capture capture;
	struct intern images;
	struct event_source source;
	VEC(struct event) events;
	struct filter filter;
	struct view view;
};

/* Gives every event whatever the query, as a source may. */
static inline void story_read(void *self, const struct event_query *query, struct event_sink sink,
			      struct doubts *doubts)
{
	(void)query, (void)doubts;
	vec_foreach(event, &((struct story *)self)->events)
		event_emit(&sink, event);
}

static inline void story_begin(struct story *story, int cores, int64_t duration)
{
	*story = (struct story){ .filter.to = INT64_MAX };
	capture_init(&story->capture);
	images_init(&story->images);
	story->capture.facts.cores = story->capture.facts.stated_cores = cores;
	story->capture.facts.duration_ns = duration;
	story->capture.facts.sample_rate = 1000;
	story->capture.facts.complete = true;
	story->source = (struct event_source){ .capture = &story->capture,
					       .images = &story->images,
					       .path = "",
					       .kernel_symbols = "",
					       .read = story_read,
					       .self = story };
}

/* Opens the view afresh, on a range and with the rest of the story's filter. */
static inline struct view *story_view(struct story *story, int64_t from, int64_t to)
{
	story->filter.from = from;
	story->filter.to = to;
	view_close(&story->view);
	view_open(&story->view, &story->source, &story->filter);
	return &story->view;
}

static inline void story_end(struct story *story)
{
	view_close(&story->view);
	vec_free(&story->filter.tids);
	vec_free(&story->events);
	intern_free(&story->images);
	capture_free(&story->capture);
}

static inline void add_thread_event(struct story *story, int64_t time, int32_t tid,
				    enum thread_change change, const char *name)
{
	vec_push(&story->events, (struct event){ .kind = EVENT_THREAD,
						 .core = NO_CORE,
						 .tid = tid,
						 .time = time,
						 .thread = { .change = change,
							     .pid = tid,
							     .image = IMAGE_UNKNOWN,
							     .name = name } });
}

static inline void add_switch(struct story *story, int64_t time, int32_t core, int32_t tid,
			      enum wait_reason outgoing)
{
	vec_push(&story->events, (struct event){ .kind = EVENT_SWITCH,
						 .core = core,
						 .tid = tid,
						 .time = time,
						 .outgoing = outgoing });
}

static inline void add_sample(struct story *story, int64_t time, int32_t tid,
			      const struct location *stack, size_t depth)
{
	struct pool *pool = &story->capture.facts.pool;

	vec_push(&story->events,
		 (struct event){ .kind = EVENT_SAMPLE,
				 .tid = tid,
				 .time = time,
				 .sample = { .stack = (const void *)pool_copy(
						     pool, stack, depth * sizeof(*stack)),
					     .depth = depth } });
}

static inline struct capture_counter *add_counter(struct story *story, const char *name,
						  enum counter_class class)
{
	struct capture_facts *facts = &story->capture.facts;
	struct capture_counter counter = { .name = name, .style = style_plain(name, "") };

	counter.style.class = class;

	uint32_t index = facts_add_counter(facts, &counter);

	return &facts->counters.items[index];
}

/* Of the counter that was added last. */
static inline void add_reading(struct story *story, int64_t time, int32_t tid, int64_t value)
{
	vec_push(&story->events,
		 (struct event){ .kind = EVENT_COUNTER,
				 .tid = tid,
				 .time = time,
				 .counter = { .index = story->capture.facts.counters.count - 1,
					      .value = value } });
}
