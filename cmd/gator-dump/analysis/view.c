#include "gator-dump/analysis/view.h"

static void learn_thread(void *threads, const struct event *event)
{
	if (event->kind == EVENT_THREAD)
		threads_learn(threads, event);
}

void view_open(struct view *view, const struct event_source *source, const struct filter *filter)
{
	struct event_query query = query_for(EVENT_BIT(EVENT_THREAD));

	*view = (struct view){ .source = source, .facts = &source->capture->facts };
	capture_list_doubts(source->capture, &view->doubts);
	threads_init(&view->threads, filter);
	event_source_read(source, &query,
			  (struct event_sink){ .take = learn_thread, .context = &view->threads },
			  &view->doubts);
	threads_find_leaders(&view->threads);
	view_set_filter(view, filter);
}

void view_set_filter(struct view *view, const struct filter *filter)
{
	view->filter = filter;
	view->from = MIN(filter->from, view->facts->duration_ns);
	view->to = MIN(filter->to, view->facts->duration_ns);
	threads_select(&view->threads, filter);
}

void view_close(struct view *view)
{
	threads_free(&view->threads);
	stacks_free(&view->stacks);
	doubts_free(&view->doubts);
}
