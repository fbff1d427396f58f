/* captured.xml, and the events.xml that describes its counters. */
#include "apc/meta.h"
#include "apc/protocol.h"
#include "util/text.h"

xmlNode *meta_to_captured_xml(const struct capture_meta *meta)
{
	xmlNode *root = xml_new("captured");
	xmlNode *target = xml_add(root, "target");
	xmlNode *counters = xml_add(root, "counters");

	xml_set(root, "version", "1");
	xml_setf(root, "protocol", "%d", APC_PROTOCOL);
	xml_setf(root, "created", "%" PRId64, meta->created);
	xml_set(root, "backtrace_processing", "none");
	xml_set(target, "name", meta->target);
	xml_setf(target, "sample_rate", "%d", meta->sample_rate);
	xml_setf(target, "cores", "%d", meta->cores);
	xml_setf(target, "cpuid", "0x%" PRIx32, meta->cpuid);
	vec_foreach(counter, &meta->counters) {
		xmlNode *element = xml_add(counters, "counter");

		xml_setf(element, "key", "0x%" PRIx32, (uint32_t)counter->key);
		xml_set(element, "type", counter->name);
		if (counter->event != NO_EVENT_CODE)
			xml_setf(element, "event", "0x%" PRIx64, (uint64_t)counter->event);
		if (counter->count)
			xml_setf(element, "count", "%" PRId64, counter->count);
	}
	return root;
}

static void add_event(xmlNode *category, const struct capture_counter *counter)
{
	xmlNode *event = xml_add(category, "event");

	if (!counter->set)
		xml_set(event, "counter", counter->name);
	if (counter->event != NO_EVENT_CODE)
		xml_setf(event, "event", "0x%" PRIx64, (uint64_t)counter->event);
	style_write(&counter->style, event);
}

static void add_counter_set(xmlNode *root, const struct capture_meta *meta, const char *name)
{
	xmlNode *set = xml_add(root, "counter_set");
	xmlNode *category = xml_add(root, "category");
	long slots = 0;

	xml_set(category, "name", name);
	xml_set(category, "counter_set", name);
	vec_foreach(counter, &meta->counters) {
		if (!counter->set || !text_equal(counter->set, name))
			continue;
		long slot = strtol(counter->name + strlen(name), NULL, 10);

		slots = MAX(slots, slot + 1);
		add_event(category, counter);
	}
	xml_set(set, "name", name);
	xml_setf(set, "count", "%ld", slots);
}

xmlNode *meta_to_events_xml(const struct capture_meta *meta)
{
	xmlNode *root = xml_new("events");
	xmlNode *fixed = xml_add(root, "category");
	struct intern sets = { 0 };

	xml_set(fixed, "name", "Counters");
	vec_foreach(counter, &meta->counters) {
		if (counter->set)
			intern_text(&sets, counter->set);
		else
			add_event(fixed, counter);
	}
	vec_foreach(set, &sets.entries)
		add_counter_set(root, meta, set->data);
	intern_free(&sets);
	return root;
}

static int read_counter(struct capture_meta *meta, const xmlNode *element, struct error *error)
{
	const char *type = xml_get(element, "type");
	const char *name = pool_strdup(&meta->pool, type ? type : xml_get(element, "counter"));
	struct capture_counter counter = { .name = name, .event = NO_EVENT_CODE };
	int64_t key = 0;

	if (!name)
		return 0;
	counter.style = style_plain(name, "");
	if (xml_get_integer(element, "key", 0, INT32_MAX, &key, error) < 0 ||
	    xml_get_integer(element, "event", -1, INT64_MAX, &counter.event, error) < 0 ||
	    xml_get_integer(element, "count", 0, INT64_MAX, &counter.count, error) < 0 ||
	    style_read(&counter.style, element, &meta->pool, error) < 0)
		return -1;
	counter.key = (int32_t)key;
	vec_push(&meta->counters, counter);
	return 0;
}

static int read_target(struct capture_meta *meta, const xmlNode *element, struct error *error)
{
	int64_t rate = 0, cores = 1, cpuid = 0;
	const char *name = xml_get(element, "name");

	if (xml_get_integer(element, "sample_rate", 0, INT32_MAX, &rate, error) < 0 ||
	    xml_get_integer(element, "cores", 1, CORES_MAX, &cores, error) < 0 ||
	    xml_get_integer(element, "cpuid", INT32_MIN, UINT32_MAX, &cpuid, error) < 0)
		return -1;
	meta->target = name ? pool_strdup(&meta->pool, name) : "";
	meta->sample_rate = (int)rate;
	meta->cores = meta->stated_cores = (int)cores;
	meta->cpuid = (uint32_t)cpuid;
	return 0;
}

static int read_children(struct capture_meta *meta, xmlNode *parent, struct error *error)
{
	xml_foreach(child, parent) {
		if ((xml_is(child, "target") && read_target(meta, child, error) < 0) ||
		    (xml_is(child, "counter") && read_counter(meta, child, error) < 0) ||
		    (xml_is(child, "counters") && read_children(meta, child, error) < 0))
			return -1;
	}
	return 0;
}

int meta_from_captured_xml(struct capture_meta *meta, xmlNode *root, struct error *error)
{
	const char *type = xml_get(root, "type");
	int64_t protocol = 0;

	if (xml_get_integer(root, "protocol", 0, INT32_MAX, &protocol, error) < 0 ||
	    xml_get_integer(root, "created", 0, INT64_MAX / NS_PER_SEC, &meta->created, error) < 0)
		return -1;
	if (protocol < APC_PROTOCOL_OLDEST || protocol > APC_PROTOCOL_NEWEST) {
		error_set(error, "protocol %" PRId64 " is not supported", protocol);
		error_set_remedy(error,
				 "protocols %d to %d are read, which gatord 5.21 to 9.x write",
				 APC_PROTOCOL_OLDEST, APC_PROTOCOL_NEWEST);
		return xml_fail_at(root, error);
	}
	meta->protocol = (int)protocol;
	meta->perf_frames = type && text_equal_nocase(type, "perf");
	return read_children(meta, root, error);
}
