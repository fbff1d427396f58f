/* captured.xml, and the events.xml that describes its counters. */
#include "apc/description.h"
#include "apc/protocol.h"
#include "util/text.h"

static bool has_counter(const struct capture_facts *facts, const char *name)
{
	vec_foreach(counter, &facts->counters)
		if (counter_names_match(counter->name, name))
			return true;
	return false;
}

struct implied_counters implied_counters(const struct capture_facts *facts)
{
	const struct {
		const char *name;
		bool is_known;
	} activities[] = {
		{ .name = COUNTER_USER, .is_known = !facts->no_switches },
		{ .name = COUNTER_SYSTEM, .is_known = !facts->no_switches },
		{ .name = COUNTER_CONTENTION, .is_known = facts_show_preemptions(facts) },
		{ .name = COUNTER_IO_WAIT, .is_known = facts_show_io_waits(facts) },
	};
	struct implied_counters implied = { 0 };

	if (facts_have_chosen_counters(facts) && facts->scope != SCOPE_LOG)
		return implied;
	array_foreach(activity, activities)
		if (activity->is_known && !has_counter(facts, activity->name))
			implied.names[implied.count++] = activity->name;
	return implied;
}

static xmlNode *add_counter(xmlNode *counters, size_t index, const char *name)
{
	xmlNode *element = xml_add(counters, "counter");

	xml_setf(element, "key", "0x%" PRIx32, (uint32_t)apc_counter_key(index));
	xml_set(element, "type", name);
	return element;
}

static void add_counters(xmlNode *root, const struct capture_facts *facts)
{
	struct implied_counters implied = implied_counters(facts);

	if (!facts->counters.count && !implied.count)
		return;
	xmlNode *counters = xml_add(root, "counters");

	vec_foreach(counter, &facts->counters) {
		xmlNode *element =
			add_counter(counters, counter - facts->counters.items, counter->name);

		if (counter->event != NO_EVENT_CODE)
			xml_setf(element, "event", "0x%" PRIx64, (uint64_t)counter->event);
		if (counter->count)
			xml_setf(element, "count", "%" PRId64, counter->count);
	}
	for (size_t i = 0; i < implied.count; i++)
		add_counter(counters, facts->counters.count + i, implied.names[i]);
}

xmlNode *captured_xml_write(const struct capture_facts *facts)
{
	xmlNode *root = xml_new("captured");
	xmlNode *target = xml_add(root, "target");

	xml_set(root, "version", "1");
	xml_setf(root, "protocol", "%d", APC_PROTOCOL);
	xml_setf(root, "created", "%" PRId64, facts->created);
	xml_set(root, "backtrace_processing", "none");
	xml_set(target, "name", facts->target);
	xml_setf(target, "sample_rate", "%d", facts->sample_rate);
	xml_setf(target, "cores", "%d", facts->cores);
	xml_setf(target, "cpuid", "0x%" PRIx32, facts->cpuid);
	add_counters(root, facts);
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
	xml_set(event, "mnemonic", counter->mnemonic);
}

static void add_counter_set(xmlNode *root, const struct capture_facts *facts, const char *name)
{
	xmlNode *set = xml_add(root, "counter_set");
	xmlNode *category = xml_add(root, "category");
	long slots = 0;

	xml_set(category, "name", name);
	xml_set(category, "counter_set", name);
	vec_foreach(counter, &facts->counters) {
		if (!counter->set || !text_equal(counter->set, name))
			continue;
		long slot = strtol(counter->name + strlen(name), NULL, 10);

		slots = MAX(slots, slot + 1);
		add_event(category, counter);
	}
	xml_set(set, "name", name);
	xml_setf(set, "count", "%ld", slots);
}

static void add_implied_events(xmlNode *category, const struct capture_facts *facts)
{
	struct implied_counters implied = implied_counters(facts);
	struct catalogue builtin = { 0 };

	if (implied.count)
		catalogue_load_builtin(&builtin);
	for (size_t i = 0; i < implied.count; i++) {
		xmlNode *event = xml_add(category, "event");

		xml_set(event, "counter", implied.names[i]);
		style_write(&catalogue_find(&builtin, implied.names[i], NO_EVENT_CODE)->style,
			    event);
	}
	catalogue_free(&builtin);
}

xmlNode *events_xml_write(const struct capture_facts *facts)
{
	xmlNode *root = xml_new("events");
	xmlNode *fixed = xml_add(root, "category");
	struct intern sets = { 0 };

	xml_set(fixed, "name", "Counters");
	vec_foreach(counter, &facts->counters) {
		if (counter->set)
			intern_text(&sets, counter->set);
		else
			add_event(fixed, counter);
	}
	add_implied_events(fixed, facts);
	vec_foreach(set, &sets.entries)
		add_counter_set(root, facts, set->data);
	intern_free(&sets);
	return root;
}

static int read_counter(struct capture_facts *facts, struct apc_layout *layout,
			const xmlNode *element, struct error *error)
{
	const char *type = xml_get(element, "type");
	const char *name = pool_strdup(&facts->pool, type ? type : xml_get(element, "counter"));
	struct capture_counter counter = { .name = name, .event = NO_EVENT_CODE };
	int64_t key = 0;

	if (!name)
		return 0;
	counter.style = style_plain(name, "");
	if (xml_get_integer(element, "key", 0, INT32_MAX, &key, error) < 0 ||
	    xml_get_integer(element, "event", -1, INT64_MAX, &counter.event, error) < 0 ||
	    xml_get_integer(element, "count", 0, INT64_MAX, &counter.count, error) < 0 ||
	    style_read(&counter.style, element, &facts->pool, error) < 0)
		return -1;
	vec_push(&layout->keys, (int32_t)key);
	facts_add_counter(facts, &counter);
	return 0;
}

static int read_target(struct capture_facts *facts, const xmlNode *element, struct error *error)
{
	int64_t rate = 0, cores = 1, cpuid = 0;
	const char *name = xml_get(element, "name");

	if (xml_get_integer(element, "sample_rate", 0, INT32_MAX, &rate, error) < 0 ||
	    xml_get_integer(element, "cores", 1, CORES_MAX, &cores, error) < 0 ||
	    xml_get_integer(element, "cpuid", INT32_MIN, UINT32_MAX, &cpuid, error) < 0)
		return -1;
	facts->target = name ? pool_strdup(&facts->pool, name) : "";
	facts->sample_rate = (int)rate;
	facts->cores = facts->stated_cores = (int)cores;
	facts->cpuid = (uint32_t)cpuid;
	return 0;
}

static int read_children(struct capture_facts *facts, struct apc_layout *layout, xmlNode *parent,
			 struct error *error)
{
	xml_foreach(child, parent) {
		if ((xml_is(child, "target") && read_target(facts, child, error) < 0) ||
		    (xml_is(child, "counter") && read_counter(facts, layout, child, error) < 0) ||
		    (xml_is(child, "counters") && read_children(facts, layout, child, error) < 0))
			return -1;
	}
	return 0;
}

int captured_xml_read(struct capture_facts *facts, struct apc_layout *layout, xmlNode *root,
		      struct error *error)
{
	const char *type = xml_get(root, "type");
	int64_t protocol = 0;

	if (xml_get_integer(root, "protocol", 0, INT32_MAX, &protocol, error) < 0 ||
	    xml_get_integer(root, "created", 0, INT64_MAX / NS_PER_SEC, &facts->created, error) < 0)
		return -1;
	if (protocol < APC_PROTOCOL_OLDEST || protocol > APC_PROTOCOL_NEWEST) {
		error_set(error, "protocol %" PRId64 " is not supported", protocol);
		error_set_remedy(error, "protocols %d to %d are read", APC_PROTOCOL_OLDEST,
				 APC_PROTOCOL_NEWEST);
		return xml_fail_at(root, error);
	}
	facts->protocol = (int)protocol;
	layout->four_clocks = protocol >= APC_PROTOCOL_FOUR_CLOCKS;
	layout->perf_frames = type && text_equal_nocase(type, "perf");

	/* No gatord says how it processed backtraces without also giving a type. */
	layout->is_ours = !type && xml_get(root, "backtrace_processing");
	return read_children(facts, layout, root, error);
}
