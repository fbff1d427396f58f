/* capture-info.xml: what protocol 23 has no place for. */
#include "apc/description.h"
#include "util/text.h"

static void add_losses(xmlNode *root, const struct losses *losses)
{
	for (size_t core = 0; core < losses->cores.count; core++) {
		xmlNode *element = xml_add(root, "core");

		xml_setf(element, "id", "%zu", core);
		xml_setf(element, "lost", "%" PRIu64, losses->cores.items[core].lost);
		xml_setf(element, "throttled", "%" PRIu64, losses->cores.items[core].throttled);
	}
	vec_foreach(cut, &losses->cuts) {
		xmlNode *element = xml_add(root, "cut");

		xml_set(element, "cause", cut->cause);
		xml_set(element, "image", cut->image);
		xml_setf(element, "samples", "%" PRId64, cut->samples);
	}
}

static void add_counters(xmlNode *root, const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters)
		if (counter->multiplexed)
			xml_set(xml_add(root, "multiplexed"), "counter", counter->name);
	vec_foreach(counter, &facts->skipped_counters) {
		xmlNode *element = xml_add(root, "skipped");

		xml_set(element, "counter", counter->name);
		xml_set(element, "title", counter->title);
		xml_set(element, "name", counter->label);
		xml_set(element, "reason", counter->reason);
	}
}

static void add_image(xmlNode *root, const struct capture_image *image)
{
	xmlNode *element = xml_add(root, "image");

	xml_set(element, "path", image->path);
	xml_set(element, "file", image->file);
	xml_set(element, "build_id", image->build_id);
	xml_set(element, "copy", image->copy);
	xml_set(element, "checksum", image->checksum);
	if (image->size) {
		xml_setf(element, "size", "%" PRId64, image->size);
		xml_setf(element, "modified_ns", "%" PRId64, image->modified_ns);
	}
	if (image->unseen)
		xml_set_boolean(element, "unseen", true);
}

xmlNode *side_file_write(const struct capture *capture, int64_t data_size)
{
	const struct capture_facts *facts = &capture->facts;
	xmlNode *root = xml_new("capture_info");

	xml_setf(root, "version", "%d", SIDE_FILE_VERSION);
	xml_set(root, "producer", facts->producer);
	xml_set(root, "scope", scope_names[facts->scope]);
	xml_set(root, "subject", facts->subject);
	xml_set(root, "boot_id", facts->boot_id);
	xml_set_boolean(root, "no_switches", facts->no_switches);
	xml_set_boolean(root, "no_preemptions", facts->no_preemptions);
	xml_set_boolean(root, "no_io_waits", facts->no_io_waits);
	xml_set_boolean(root, "complete", facts->complete);
	xml_set(root, "stop_reason", stop_reason_names[facts->stop_reason]);
	if (facts->duration_ns >= 0)
		xml_setf(root, "duration_ns", "%" PRId64, facts->duration_ns);
	if (data_size >= 0)
		xml_setf(root, "data_size", "%" PRId64, data_size);
	xml_setf(root, "cut_stacks", "%" PRId64, capture->losses.cut_stacks);
	add_losses(root, &capture->losses);
	add_counters(root, facts);
	vec_foreach(image, &facts->images)
		add_image(root, image);
	vec_foreach(doubt, &capture->doubts.all)
		xml_set(xml_add(root, "note"), "text", doubt->text);
	return root;
}

static const char *keep(struct capture_facts *facts, const xmlNode *element, const char *attribute)
{
	return pool_strdup(&facts->pool, xml_get(element, attribute));
}

static const char *keep_or_empty(struct capture_facts *facts, const xmlNode *element,
				 const char *attribute)
{
	const char *text = keep(facts, element, attribute);

	return text ? text : "";
}

static int read_losses(struct losses *losses, const xmlNode *element, struct error *error)
{
	int64_t core = 0, lost = 0, throttled = 0;

	if (xml_get_integer(element, "id", 0, CORES_MAX - 1, &core, error) < 0 ||
	    xml_get_integer(element, "lost", 0, INT64_MAX, &lost, error) < 0 ||
	    xml_get_integer(element, "throttled", 0, INT64_MAX, &throttled, error) < 0)
		return -1;
	*vec_at(&losses->cores, core) =
		(struct core_losses){ .lost = lost, .throttled = throttled };
	return 0;
}

static int read_image(struct capture_facts *facts, const xmlNode *element, struct error *error)
{
	struct capture_image image = {
		.path = keep_or_empty(facts, element, "path"),
		.file = keep(facts, element, "file"),
		.build_id = keep(facts, element, "build_id"),
		.copy = keep(facts, element, "copy"),
		.checksum = keep(facts, element, "checksum"),
	};

	if (xml_get_integer(element, "size", 0, INT64_MAX, &image.size, error) < 0 ||
	    xml_get_integer(element, "modified_ns", INT64_MIN, INT64_MAX, &image.modified_ns,
			    error) < 0 ||
	    xml_get_boolean(element, "unseen", &image.unseen, error) < 0)
		return -1;
	if (image.copy)
		image.copy = path_base(image.copy);
	vec_push(&facts->images, image);
	return 0;
}

static int read_cut(struct capture *capture, const xmlNode *element, struct error *error)
{
	struct cut cut = { .cause = keep_or_empty(&capture->facts, element, "cause"),
			   .image = keep_or_empty(&capture->facts, element, "image") };

	if (xml_get_integer(element, "samples", 0, INT64_MAX, &cut.samples, error) < 0)
		return -1;
	vec_push(&capture->losses.cuts, cut);
	return 0;
}

static void read_skipped(struct capture_facts *facts, const xmlNode *element)
{
	struct skipped_counter skipped = {
		.name = keep_or_empty(facts, element, "counter"),
		.title = keep_or_empty(facts, element, "title"),
		.label = keep_or_empty(facts, element, "name"),
		.reason = keep_or_empty(facts, element, "reason"),
	};

	vec_push(&facts->skipped_counters, skipped);
}

static void read_multiplexed(struct capture_facts *facts, const xmlNode *element)
{
	const char *name = keep_or_empty(facts, element, "counter");

	vec_foreach(counter, &facts->counters)
		counter->multiplexed |= text_equal(counter->name, name);
}

static int read_root(struct capture *capture, struct apc_layout *layout, const xmlNode *root,
		     struct error *error)
{
	struct capture_facts *facts = &capture->facts;
	int scope = text_choose(keep_or_empty(facts, root, "scope"), scope_names,
				ARRAY_SIZE(scope_names));
	int reason = text_choose(keep_or_empty(facts, root, "stop_reason"), stop_reason_names,
				 ARRAY_SIZE(stop_reason_names));

	layout->has_side_file = true;
	facts->producer = keep(facts, root, "producer");
	facts->subject = keep(facts, root, "subject");
	facts->boot_id = keep(facts, root, "boot_id");
	facts->scope = scope < 0 ? SCOPE_PROCESSES : scope;
	facts->no_programs = facts->no_first_period = facts->scope == SCOPE_LOG;
	facts->stop_reason = reason < 0 ? STOP_UNKNOWN : reason;
	if (xml_get_boolean(root, "complete", &facts->complete, error) < 0 ||
	    xml_get_boolean(root, "no_switches", &facts->no_switches, error) < 0 ||
	    xml_get_boolean(root, "no_preemptions", &facts->no_preemptions, error) < 0 ||
	    xml_get_boolean(root, "no_io_waits", &facts->no_io_waits, error) < 0 ||
	    xml_get_integer(root, "duration_ns", 0, INT64_MAX / 4, &facts->duration_ns, error) <
		    0 ||
	    xml_get_integer(root, "data_size", 0, INT64_MAX, &layout->data_size, error) < 0)
		return -1;
	return xml_get_integer(root, "cut_stacks", 0, INT64_MAX, &capture->losses.cut_stacks,
			       error);
}

int side_file_read(struct capture *capture, struct apc_layout *layout, xmlNode *root,
		   struct error *error)
{
	struct capture_facts *facts = &capture->facts;
	int64_t version = SIDE_FILE_VERSION;

	if (xml_get_integer(root, "version", 1, INT32_MAX, &version, error) < 0)
		return -1;
	if (version > SIDE_FILE_VERSION) {
		error_set(error, "version %" PRId64 " is newer than this program reads", version);
		return xml_fail_at(root, error);
	}
	if (read_root(capture, layout, root, error) < 0)
		return -1;
	xml_foreach(child, root) {
		if ((xml_is(child, "core") && read_losses(&capture->losses, child, error) < 0) ||
		    (xml_is(child, "cut") && read_cut(capture, child, error) < 0) ||
		    (xml_is(child, "image") && read_image(facts, child, error) < 0))
			return -1;
		if (xml_is(child, "skipped"))
			read_skipped(facts, child);
		else if (xml_is(child, "multiplexed"))
			read_multiplexed(facts, child);
		else if (xml_is(child, "note"))
			doubts_add(&capture->doubts, DOUBT_STORED, "%s",
				   keep_or_empty(facts, child, "text"));
	}
	return 0;
}
