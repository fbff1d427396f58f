/* capture-info.xml: what protocol 23 has no place for. */
#include "apc/description.h"
#include "util/text.h"

#include <math.h>

/* The share of its time that a counter had on the PMU is kept in these parts. */
#define MILLIONTHS 1000000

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

static xmlNode *add_mark(xmlNode *root, const char *name, const struct capture_counter *counter)
{
	xmlNode *element = xml_add(root, name);

	xml_set(element, "counter", counter->name);
	return element;
}

static void add_counters(xmlNode *root, const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters) {
		if (counter->multiplexed)
			add_mark(root, "multiplexed", counter);
		if (counter->is_machine_wide)
			add_mark(root, "machine_wide", counter);
		if (counter->group)
			xml_setf(add_mark(root, "grouped", counter), "group", "%d", counter->group);
		if (counter->has_charges)
			xml_setf(add_mark(root, "charged", counter), "millionths", "%ld",
				 lround(ceil(MILLIONTHS / counter->charge_scale)));
	}
	metrics_write(&facts->metrics, root);
	vec_foreach(counter, &facts->skipped_counters) {
		xmlNode *element = xml_add(root, "skipped");

		xml_set(element, "counter", counter->name);
		xml_set(element, "title", counter->title);
		xml_set(element, "name", counter->label);
		xml_set(element, "reason", counter->reason);
	}
}

static void add_implied(xmlNode *root, const struct capture_facts *facts)
{
	struct implied_counters implied = implied_counters(facts);

	for (size_t i = 0; i < implied.count; i++)
		xml_set(xml_add(root, "implied"), "counter", implied.names[i]);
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

static void add_module(xmlNode *root, const struct kernel_module *module)
{
	xmlNode *element = xml_add(root, "module");

	xml_set(element, "name", module->name);
	xml_setf(element, "start", "0x%" PRIx64, module->start);
	xml_setf(element, "size", "%" PRIu64, module->size);
}

static void add_note(xmlNode *root, const struct doubt *doubt)
{
	xmlNode *element = xml_add(root, "note");

	xml_set(element, "text", doubt->text);
	xml_set(element, "code", doubt_code_name(doubt->code));
	xml_set(element, "remedy", doubt->remedy);
	xml_set(element, "image", doubt->image);
	xml_set(element, "counter", doubt->counter);
}

static void set_if_known(xmlNode *element, const char *attribute, int64_t value)
{
	if (value >= 0)
		xml_setf(element, attribute, "%" PRId64, value);
}

xmlNode *side_file_write(const struct capture *capture, struct apc_sizes sizes)
{
	const struct capture_facts *facts = &capture->facts;
	xmlNode *root = xml_new("capture_info");

	xml_setf(root, "version", "%d", SIDE_FILE_VERSION);
	xml_set(root, "producer", facts->producer);
	xml_set(root, "scope", scope_names[facts->scope]);
	xml_set(root, "subject", facts->subject);
	xml_set(root, "boot_id", facts->boot_id);
	xml_set_boolean(root, "no_switches", facts->no_switches);
	xml_set_boolean(root, "thread_timers", facts->has_thread_timers);
	xml_set_boolean(root, "no_kernel_samples", facts->no_kernel_samples);
	xml_set_boolean(root, "no_preemptions", facts->no_preemptions);
	xml_set_boolean(root, "no_io_waits", facts->no_io_waits);
	xml_set_boolean(root, "wakeups", facts->has_wakeups);
	xml_set_boolean(root, "wait_stacks", facts->has_wait_stacks);
	set_if_known(root, "min_wait_ns", facts->min_wait_ns ? facts->min_wait_ns : -1);
	xml_set_boolean(root, "complete", facts->complete);
	xml_set(root, "stop_reason", stop_reason_names[facts->stop_reason]);
	set_if_known(root, "exit_status", facts->exit_status);
	set_if_known(root, "exit_signal", facts->exit_signal ? facts->exit_signal : -1);
	set_if_known(root, "duration_ns", facts->duration_ns);
	set_if_known(root, "data_size", sizes.data);
	set_if_known(root, "extras_size", sizes.extras);
	set_if_known(root, "kallsyms_size", sizes.kallsyms);
	if (capture->coverage.is_known) {
		set_if_known(root, "running_ns", capture->coverage.running_ns);
		set_if_known(root, "running_samples", capture->coverage.samples);
	}
	xml_setf(root, "cut_stacks", "%" PRId64, capture->losses.cut_stacks);
	add_losses(root, &capture->losses);
	add_counters(root, facts);
	add_implied(root, facts);
	vec_foreach(image, &facts->images)
		add_image(root, image);
	vec_foreach(module, &facts->modules)
		add_module(root, module);
	vec_foreach(doubt, &capture->doubts.all)
		add_note(root, doubt);
	snapshot_write_xml(&facts->snapshot, root);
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

static int read_module(struct capture_facts *facts, const xmlNode *element, struct error *error)
{
	const char *start = keep_or_empty(facts, element, "start");
	char *end;
	struct kernel_module module = { .name = keep_or_empty(facts, element, "name"),
					.start = strtoull(start, &end, 16) };
	int64_t size = 0;

	if (*end) {
		error_set(error, "start=\"%s\" is not an address", start);
		return xml_fail_at(element, error);
	}
	if (xml_get_integer(element, "size", 0, INT64_MAX, &size, error) < 0)
		return -1;
	module.size = (uint64_t)size;
	modules_add(&facts->modules, module);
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

static void drop_implied(struct capture_facts *facts, struct apc_layout *layout,
			 const xmlNode *element)
{
	const char *name = keep_or_empty(facts, element, "counter");
	size_t kept = 0;

	for (size_t i = 0; i < facts->counters.count; i++) {
		if (text_equal(facts->counters.items[i].name, name))
			continue;
		facts->counters.items[kept] = facts->counters.items[i];
		layout->keys.items[kept++] = layout->keys.items[i];
	}
	facts->counters.count = layout->keys.count = kept;
}

static bool is_counter_mark(const xmlNode *element)
{
	return xml_is(element, "multiplexed") || xml_is(element, "machine_wide") ||
	       xml_is(element, "grouped") || xml_is(element, "charged");
}

static int read_counter_mark(struct capture_facts *facts, const xmlNode *element,
			     struct error *error)
{
	const char *name = keep_or_empty(facts, element, "counter");
	int64_t group = 0, share = MILLIONTHS;

	if (xml_get_integer(element, "group", 0, INT32_MAX, &group, error) < 0 ||
	    xml_get_integer(element, "millionths", 1, MILLIONTHS, &share, error) < 0)
		return -1;
	vec_foreach(counter, &facts->counters) {
		if (!text_equal(counter->name, name))
			continue;
		counter->multiplexed |= xml_is(element, "multiplexed");
		counter->is_machine_wide |= xml_is(element, "machine_wide");
		counter->group = MAX(counter->group, (int)group);
		if (xml_is(element, "charged")) {
			counter->has_charges = true;
			counter->charge_scale = (double)MILLIONTHS / (double)share;
		}
	}
	return 0;
}

static void read_note(struct capture *capture, const xmlNode *element)
{
	struct capture_facts *facts = &capture->facts;
	struct doubt doubt = { .code = doubt_code_named(keep_or_empty(facts, element, "code")),
			       .text = keep_or_empty(facts, element, "text"),
			       .remedy = xml_get(element, "remedy"),
			       .image = xml_get(element, "image"),
			       .counter = xml_get(element, "counter") };

	/* Before there were codes, this sentence was all that told of it. */
	if (doubt.code == DOUBT_NOTE && strstr(doubt.text, " user space, because ")) {
		doubt.code = DOUBT_USER_SPACE;
		facts->no_kernel_samples = true;
	}
	doubts_add_copy(&capture->doubts, &doubt);
}

static int read_ending(struct capture_facts *facts, const xmlNode *root, struct error *error)
{
	int64_t status = -1, signal = 0;

	if (xml_get_boolean(root, "complete", &facts->complete, error) < 0 ||
	    xml_get_integer(root, "duration_ns", 0, INT64_MAX / 4, &facts->duration_ns, error) <
		    0 ||
	    xml_get_integer(root, "exit_status", 0, UINT8_MAX, &status, error) < 0 ||
	    xml_get_integer(root, "exit_signal", 0, UINT8_MAX, &signal, error) < 0)
		return -1;
	facts->exit_status = (int)status;
	facts->exit_signal = (int)signal;
	return 0;
}

static int read_amounts(struct capture *capture, struct apc_layout *layout, const xmlNode *root,
			struct error *error)
{
	const struct {
		const char *attribute;
		int64_t *value;
	} amounts[] = {
		{ .attribute = "data_size", .value = &layout->sizes.data },
		{ .attribute = "extras_size", .value = &layout->sizes.extras },
		{ .attribute = "kallsyms_size", .value = &layout->sizes.kallsyms },
		{ .attribute = "running_ns", .value = &capture->coverage.running_ns },
		{ .attribute = "running_samples", .value = &capture->coverage.samples },
		{ .attribute = "cut_stacks", .value = &capture->losses.cut_stacks },
		{ .attribute = "min_wait_ns", .value = &capture->facts.min_wait_ns },
	};

	capture->coverage.is_known = xml_get(root, "running_ns");
	array_foreach(amount, amounts)
		if (xml_get_integer(root, amount->attribute, 0, INT64_MAX, amount->value, error) <
		    0)
			return -1;
	return 0;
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

	/* Only threads had timers, before the side file said which had. */
	facts->has_thread_timers = !facts_cover_all_threads(facts);
	if (xml_get_boolean(root, "thread_timers", &facts->has_thread_timers, error) < 0 ||
	    xml_get_boolean(root, "no_kernel_samples", &facts->no_kernel_samples, error) < 0 ||
	    xml_get_boolean(root, "no_switches", &facts->no_switches, error) < 0 ||
	    xml_get_boolean(root, "no_preemptions", &facts->no_preemptions, error) < 0 ||
	    xml_get_boolean(root, "no_io_waits", &facts->no_io_waits, error) < 0 ||
	    xml_get_boolean(root, "wakeups", &facts->has_wakeups, error) < 0 ||
	    xml_get_boolean(root, "wait_stacks", &facts->has_wait_stacks, error) < 0 ||
	    read_ending(facts, root, error) < 0)
		return -1;
	return read_amounts(capture, layout, root, error);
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
		    (xml_is(child, "image") && read_image(facts, child, error) < 0) ||
		    (xml_is(child, "module") && read_module(facts, child, error) < 0) ||
		    (xml_is(child, "snapshot") && snapshot_read_xml(facts, child, error) < 0) ||
		    metrics_read(&facts->metrics, child, error) < 0 ||
		    (is_counter_mark(child) && read_counter_mark(facts, child, error) < 0))
			return -1;
		if (xml_is(child, "skipped"))
			read_skipped(facts, child);
		else if (xml_is(child, "implied"))
			drop_implied(facts, layout, child);
		else if (xml_is(child, "note"))
			read_note(capture, child);
	}
	return 0;
}
