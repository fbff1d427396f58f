/* The <snapshot> element of capture-info.xml. */
#include "apc/description.h"
#include "apc/pack.h"
#include "util/text.h"

static const char *const state_names[EARLIER_STATES] = { NULL, "preempted", "io", "woken",
							 "unknown" };
static const char *const mode_names[EARLIER_MODES] = { NULL, "user", "kernel" };

void snapshot_write_xml(const struct snapshot *snapshot, xmlNode *root)
{
	if (!snapshot->trigger)
		return;
	xmlNode *element = xml_add(root, "snapshot");

	xml_set(element, "trigger", snapshot->trigger);
	xml_set(element, "cause", snapshot->cause);
	if (snapshot->trigger_ns >= 0)
		xml_setf(element, "trigger_ns", "%" PRId64, snapshot->trigger_ns);
	xml_setf(element, "start_ns", "%" PRId64, snapshot->start_ns);
	if (snapshot->stalled_tid)
		xml_setf(element, "stalled_tid", "%" PRId32, snapshot->stalled_tid);
	xml_set_boolean(element, "cut_by_size", snapshot->is_cut_by_size);
	xml_set(element, "mode", mode_names[snapshot->newest_mode]);
	vec_foreach(thread, &snapshot->threads) {
		xmlNode *child = xml_add(element, "thread");

		xml_setf(child, "tid", "%" PRId32, thread->tid);
		xml_set(child, "state", state_names[thread->state]);
		if (thread->core != NO_CORE)
			xml_setf(child, "core", "%" PRId32, thread->core);
		xml_set(child, "mode", mode_names[thread->mode]);
	}
}

static const char *get_or_empty(const xmlNode *element, const char *attribute)
{
	const char *text = xml_get(element, attribute);

	return text ? text : "";
}

/* A word that is absent, or newer than this program, stands for the first. */
static int choose(const xmlNode *element, const char *attribute, const char *const *words,
		  size_t count)
{
	int found = text_choose(get_or_empty(element, attribute), words, count);

	return MAX(found, 0);
}

static int read_thread(struct capture_facts *facts, const xmlNode *element, struct error *error)
{
	int64_t tid = IDLE_TID, core = NO_CORE;

	if (xml_get_integer(element, "tid", 1, INT32_MAX, &tid, error) < 0 ||
	    xml_get_integer(element, "core", 0, facts->cores - 1, &core, error) < 0)
		return -1;
	if (tid != IDLE_TID)
		vec_push(&facts->snapshot.threads,
			 (struct earlier_thread){
				 .tid = (int32_t)tid,
				 .core = (int32_t)core,
				 .state = choose(element, "state", state_names, EARLIER_STATES),
				 .mode = choose(element, "mode", mode_names, EARLIER_MODES) });
	return 0;
}

int snapshot_read_xml(struct capture_facts *facts, xmlNode *element, struct error *error)
{
	struct snapshot *snapshot = &facts->snapshot;
	int64_t stalled = 0;

	snapshot->trigger = pool_strdup(&facts->pool, get_or_empty(element, "trigger"));
	snapshot->cause = pool_strdup(&facts->pool, get_or_empty(element, "cause"));
	snapshot->trigger_ns = -1;
	snapshot->newest_mode = choose(element, "mode", mode_names, EARLIER_MODES);
	if (xml_get_integer(element, "trigger_ns", 0, TIME_MAX, &snapshot->trigger_ns, error) < 0 ||
	    xml_get_integer(element, "start_ns", 0, TIME_MAX, &snapshot->start_ns, error) < 0 ||
	    xml_get_integer(element, "stalled_tid", 1, INT32_MAX, &stalled, error) < 0 ||
	    xml_get_boolean(element, "cut_by_size", &snapshot->is_cut_by_size, error) < 0)
		return -1;
	snapshot->stalled_tid = (int32_t)stalled;
	xml_foreach(child, element)
		if (xml_is(child, "thread") && read_thread(facts, child, error) < 0)
			return -1;
	return 0;
}
