/* capture-info.xml: what protocol 23 has no place for. */
#include "apc/meta.h"
#include "util/text.h"

static const char *const scopes[] = { "system", "command", "processes", "user", "log" };
static const char *const reasons[] = { "unknown", "duration", "buffer-full",
				       "signal",  "exit",     "error" };

const char *scope_name(enum scope scope)
{
	return scopes[scope];
}

const char *stop_reason_name(enum stop_reason reason)
{
	return reasons[reason];
}

static void add_losses(xmlNode *root, const struct capture_meta *meta)
{
	for (size_t core = 0; core < meta->losses.count; core++) {
		xmlNode *element = xml_add(root, "core");

		xml_setf(element, "id", "%zu", core);
		xml_setf(element, "lost", "%" PRIu64, meta->losses.items[core].lost);
		xml_setf(element, "throttled", "%" PRIu64, meta->losses.items[core].throttled);
	}
}

static void add_counters(xmlNode *root, const struct capture_meta *meta)
{
	vec_foreach(counter, &meta->counters)
		if (counter->multiplexed)
			xml_set(xml_add(root, "multiplexed"), "counter", counter->name);
	vec_foreach(counter, &meta->skipped_counters) {
		xmlNode *element = xml_add(root, "skipped");

		xml_set(element, "counter", counter->name);
		xml_set(element, "title", counter->title);
		xml_set(element, "name", counter->label);
		xml_set(element, "reason", counter->reason);
	}
}

xmlNode *meta_to_side_file(const struct capture_meta *meta)
{
	xmlNode *root = xml_new("capture_info");

	xml_setf(root, "version", "%d", SIDE_FILE_VERSION);
	xml_set(root, "producer", meta->producer);
	xml_set(root, "scope", scopes[meta->scope]);
	xml_set(root, "subject", meta->subject);
	xml_set(root, "boot_id", meta->boot_id);
	xml_set_boolean(root, "no_switches", meta->no_switches);
	xml_set_boolean(root, "no_preemptions", meta->no_preemptions);
	xml_set_boolean(root, "no_io_waits", meta->no_io_waits);
	xml_set_boolean(root, "complete", meta->complete);
	xml_set(root, "stop_reason", reasons[meta->stop_reason]);
	if (meta->duration_ns >= 0)
		xml_setf(root, "duration_ns", "%" PRId64, meta->duration_ns);
	if (meta->data_size >= 0)
		xml_setf(root, "data_size", "%" PRId64, meta->data_size);
	xml_setf(root, "cut_stacks", "%" PRId64, meta->cut_stacks);
	add_losses(root, meta);
	add_counters(root, meta);
	vec_foreach(image, &meta->images) {
		xmlNode *element = xml_add(root, "image");

		xml_set(element, "path", image->path);
		xml_set(element, "build_id", image->build_id);
		xml_set(element, "copy", image->copy);
	}
	vec_foreach(note, &meta->notes)
		xml_set(xml_add(root, "note"), "text", *note);
	return root;
}

static const char *keep(struct capture_meta *meta, const xmlNode *element, const char *attribute)
{
	return pool_strdup(&meta->pool, xml_get(element, attribute));
}

static const char *keep_or_empty(struct capture_meta *meta, const xmlNode *element,
				 const char *attribute)
{
	const char *text = keep(meta, element, attribute);

	return text ? text : "";
}

static int read_losses(struct capture_meta *meta, const xmlNode *element, struct error *error)
{
	int64_t core = 0, lost = 0, throttled = 0;

	if (xml_get_integer(element, "id", 0, CORES_MAX - 1, &core, error) < 0 ||
	    xml_get_integer(element, "lost", 0, INT64_MAX, &lost, error) < 0 ||
	    xml_get_integer(element, "throttled", 0, INT64_MAX, &throttled, error) < 0)
		return -1;
	*vec_at(&meta->losses, core) = (struct core_losses){ .lost = lost, .throttled = throttled };
	return 0;
}

static void read_image(struct capture_meta *meta, const xmlNode *element)
{
	struct capture_image image = {
		.path = keep_or_empty(meta, element, "path"),
		.build_id = keep(meta, element, "build_id"),
		.copy = keep(meta, element, "copy"),
	};

	if (image.copy)
		image.copy = path_base(image.copy);
	vec_push(&meta->images, image);
}

static void read_skipped(struct capture_meta *meta, const xmlNode *element)
{
	struct skipped_counter skipped = {
		.name = keep_or_empty(meta, element, "counter"),
		.title = keep_or_empty(meta, element, "title"),
		.label = keep_or_empty(meta, element, "name"),
		.reason = keep_or_empty(meta, element, "reason"),
	};

	vec_push(&meta->skipped_counters, skipped);
}

static void read_multiplexed(struct capture_meta *meta, const xmlNode *element)
{
	const char *name = keep_or_empty(meta, element, "counter");

	vec_foreach(counter, &meta->counters)
		counter->multiplexed |= text_equal(counter->name, name);
}

static int read_root(struct capture_meta *meta, const xmlNode *root, struct error *error)
{
	int scope = text_choose(keep_or_empty(meta, root, "scope"), scopes, ARRAY_SIZE(scopes));
	int reason =
		text_choose(keep_or_empty(meta, root, "stop_reason"), reasons, ARRAY_SIZE(reasons));

	meta->has_side_file = true;
	meta->producer = keep(meta, root, "producer");
	meta->subject = keep(meta, root, "subject");
	meta->boot_id = keep(meta, root, "boot_id");
	meta->scope = scope < 0 ? SCOPE_PROCESSES : scope;
	meta->stop_reason = reason < 0 ? STOP_UNKNOWN : reason;
	if (xml_get_boolean(root, "complete", &meta->complete, error) < 0 ||
	    xml_get_boolean(root, "no_switches", &meta->no_switches, error) < 0 ||
	    xml_get_boolean(root, "no_preemptions", &meta->no_preemptions, error) < 0 ||
	    xml_get_boolean(root, "no_io_waits", &meta->no_io_waits, error) < 0 ||
	    xml_get_integer(root, "duration_ns", 0, INT64_MAX / 4, &meta->duration_ns, error) < 0 ||
	    xml_get_integer(root, "data_size", 0, INT64_MAX, &meta->data_size, error) < 0)
		return -1;
	return xml_get_integer(root, "cut_stacks", 0, INT64_MAX, &meta->cut_stacks, error);
}

int meta_from_side_file(struct capture_meta *meta, xmlNode *root, struct error *error)
{
	int64_t version = SIDE_FILE_VERSION;

	if (xml_get_integer(root, "version", 1, INT32_MAX, &version, error) < 0)
		return -1;
	if (version > SIDE_FILE_VERSION) {
		error_set(error, "version %" PRId64 " is newer than this program reads", version);
		return xml_fail_at(root, error);
	}
	if (read_root(meta, root, error) < 0)
		return -1;
	xml_foreach(child, root) {
		if (xml_is(child, "core") && read_losses(meta, child, error) < 0)
			return -1;
		if (xml_is(child, "image"))
			read_image(meta, child);
		else if (xml_is(child, "skipped"))
			read_skipped(meta, child);
		else if (xml_is(child, "multiplexed"))
			read_multiplexed(meta, child);
		else if (xml_is(child, "note"))
			vec_push(&meta->notes, keep_or_empty(meta, child, "text"));
	}
	meta->stored_notes = meta->notes.count;
	return 0;
}
