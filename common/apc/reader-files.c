/* Opening a capture: the files beside its data. */
#include "apc/protocol.h"
#include "apc/reader-internal.h"
#include "catalogue/names.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <sys/stat.h>

#define KALLSYMS_MAX (256 * MIB)

#define COPY_WHOLE "copy the capture again, with every file in its directory"

/* The path of a regular file in the capture, or NULL with errno set. */
static const char *member(struct apc_reader *reader, const char *name)
{
	const char *path = pool_printf(&reader->capture.facts.pool, "%s/%s", reader->path, name);
	int fd = file_open_regular(AT_FDCWD, path);

	if (fd < 0)
		return NULL;
	file_close(&fd);
	return path;
}

static int load_captured(struct apc_reader *reader, struct error *error)
{
	const char *path = member(reader, APC_CAPTURED_FILE);
	int cause = errno;
	struct stat status;

	if (!path && (cause == EACCES || stat(reader->path, &status) < 0)) {
		error_set(error, "cannot read %s: %s", reader->path, strerror(cause));
		return cause == EACCES
			       ? fail_remedy(error, "a capture is private to whoever recorded it")
			       : -1;
	}
	if (!path) {
		error_set(error, "%s is not a capture: it has no %s", reader->path,
			  APC_CAPTURED_FILE);
		return fail_remedy(error,
				   "name a .apc directory; gator-convert makes one from a log");
	}
	xmlNode *root = xml_load_as(path, "captured", error);
	int result =
		root ? captured_xml_read(&reader->capture.facts, &reader->layout, root, error) : -1;

	xml_free(root);
	return result;
}

static int load_side_file(struct apc_reader *reader, const char *path, struct error *error)
{
	xmlNode *root = xml_load_as(path, "capture_info", error);
	int result = root ? side_file_read(&reader->capture, &reader->layout, root, error) : -1;

	xml_free(root);
	return result;
}

static int load_settings(struct apc_reader *reader, const char *path, struct error *error)
{
	return settings_load(&reader->capture.settings, path, error);
}

/* Counters keep what captured.xml says of them if no catalogue knows them. */
static void style_counters(struct capture_facts *facts, const struct catalogue *catalogue)
{
	vec_foreach(counter, &facts->counters) {
		const struct catalogue_event *event =
			catalogue_find(catalogue, counter->name, counter->event);
		struct counter_style *style = &counter->style;

		if (event && !counter->mnemonic)
			counter->mnemonic = pool_strdup(&facts->pool, event->mnemonic);
		if (event && !counter->arg)
			counter->arg = pool_strdup(&facts->pool, event->arg);
		if (!event || style->title != counter->name)
			continue;
		*style = event->style;
		style->title =
			pool_strdup(&facts->pool, *style->title ? style->title : counter->name);
		style->name = pool_strdup(&facts->pool, style->name);
		style->units = pool_strdup(&facts->pool, style->units);
		style->description = pool_strdup(&facts->pool, style->description);
	}
}

static int load_events(struct apc_reader *reader, const char *path, struct error *error)
{
	struct catalogue catalogue = { 0 };
	int result =
		reader->capture.facts.counters.count ? catalogue_load(&catalogue, path, error) : 0;

	style_counters(&reader->capture.facts, &catalogue);
	catalogue_free(&catalogue);
	return result;
}

/* A core that only gatord knows still has the events that the architecture numbers. */
static void identify_event(struct capture_facts *facts, struct capture_counter *counter,
			   const struct catalogue *builtin)
{
	const struct counter_set *set =
		catalogue_set(builtin, pool_printf(&facts->pool, "%s_cnt", counter->pmu));
	const struct catalogue_event *event =
		!set && text_starts_with(counter->pmu, "ARMv")
			? catalogue_architectural(builtin, counter->event)
			: NULL;

	if (set) {
		counter->device = pool_strdup(&facts->pool, set->device);
		counter->design = pool_strdup(&facts->pool, counter_set_design(set));
	}
	if (text_ends_with(counter->name, "_ccnt"))
		counter->mnemonic = "CPU_CYCLES";
	else if (event && !counter->mnemonic)
		counter->mnemonic = pool_strdup(&facts->pool, event->mnemonic);
}

static void consult_builtin(struct capture_facts *facts)
{
	struct catalogue builtin = { 0 };

	vec_foreach(counter, &facts->counters)
		if ((counter->style.title == counter->name || counter->pmu) && !builtin.sets.count)
			catalogue_load_builtin(&builtin);
	style_counters(facts, &builtin);
	vec_foreach(counter, &facts->counters)
		if (counter->pmu)
			identify_event(facts, counter, &builtin);
	catalogue_free(&builtin);
}

static bool is_repeat(const struct capture_facts *facts, const struct capture_counter *counter)
{
	for (const struct capture_counter *earlier = facts->counters.items; earlier < counter;
	     earlier++)
		if (earlier->pmu && text_equal(earlier->pmu, counter->pmu) &&
		    (earlier->event == counter->event ||
		     mnemonics_match(earlier->mnemonic, counter->mnemonic)))
			return true;
	return false;
}

/* Reports add up counters of one name, which is wrong for an event that a core counted twice. */
static void rename_repeats(struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters) {
		const char **name = &counter->style.name;

		if (!counter->pmu || !is_repeat(facts, counter))
			continue;
		if (counter->group)
			*name = pool_printf(&facts->pool, "%s (group %d)", *name, counter->group);
		else
			*name = pool_printf(&facts->pool, "%s (%s)", *name,
					    strrchr(counter->name, '_') + 1);
	}
}

/* The events are worth having even if one of these files is bad. */
static const struct optional_file {
	const char *name;
	int (*load)(struct apc_reader *reader, const char *path, struct error *error);
} optional_files[] = {
	{ .name = APC_SIDE_FILE, .load = load_side_file },
	{ .name = APC_SESSION_FILE, .load = load_settings },
	{ .name = APC_EVENTS_FILE, .load = load_events },
};

/* Protocol 23 alone would pass for a capture of the whole system that lost nothing. */
static void do_without_side_file(struct apc_reader *reader, bool is_there)
{
	struct capture *capture = &reader->capture;

	capture->facts.scope = SCOPE_UNKNOWN;
	capture->facts.no_preemptions = capture->facts.no_io_waits = true;
	capture->losses.is_uncounted = true;
	doubts_add_about(
		&capture->doubts,
		(struct doubt){ .code = DOUBT_MISSING_FILE,
				.remedy = is_there ? NULL : COPY_WHOLE },
		"%s %s, so it is not known what was recorded, what was lost, or whether the programs are those that ran",
		APC_SIDE_FILE, is_there ? "cannot be used" : "is missing");
}

static bool has_charges(const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters)
		if (counter->has_charges)
			return true;
	return false;
}

static void load_extras(struct apc_reader *reader)
{
	struct capture *capture = &reader->capture;
	int64_t stated = reader->layout.sizes.extras;

	extras_index(&reader->extras, reader->path, capture);

	int64_t size = (int64_t)reader->extras.size;

	capture->losses.lacks_gaps =
		size < stated || (stated < 0 && losses_total(&capture->losses).lost);
	if (size < stated)
		doubts_add_about(
			&capture->doubts,
			(struct doubt){ .code = DOUBT_MISSING_FILE, .remedy = COPY_WHOLE },
			"the file %s is missing, cut short or unreadable, so not every gap%s is known",
			APC_EXTRAS_FILE,
			has_charges(&capture->facts) ? " or count by function" : "");
}

/* A symbol is taken to reach to the next, so a list that is cut short would misname the rest. */
static void load_kallsyms(struct apc_reader *reader)
{
	const char *path = member(reader, APC_KALLSYMS_FILE);
	struct buffer *text = &reader->kallsyms;

	/* gatord has them among its data, which a follower has read by now. */
	if (!path && text->size)
		return;
	if (path && file_read(AT_FDCWD, path, KALLSYMS_MAX, text) < 0)
		text->size = 0;
	bool is_cut = (int64_t)text->size < reader->layout.sizes.kallsyms ||
		      (text->size && text->data[text->size - 1] != '\n');

	while (text->size && text->data[text->size - 1] != '\n')
		text->size--;
	reader->source.lacks_kernel_symbols = is_cut || reader->capture.losses.is_uncounted;
	if (is_cut)
		doubts_add_about(
			&reader->capture.doubts,
			(struct doubt){ .code = DOUBT_SYMBOLS,
					.remedy = COPY_WHOLE,
					.image = intern_get(&reader->images, IMAGE_KERNEL) },
			"%s is %s, so kernel functions lack their names", APC_KALLSYMS_FILE,
			path ? "cut short" : "missing");
}

/* For the captures that do not say, which are gatord's and our oldest. */
static bool is_named_machine_wide(const struct apc_reader *reader, const char *name)
{
	static const char *const prefixes[] = { "Linux_block_", "Linux_net_",  "Linux_meminfo_",
						"Linux_power_", "Linux_time_", "filesystem_",
						"hwmon_",       "thermal_",    "powercap_",
						"L2C-310_" };

	name = counter_machine_wide_name(name);
	array_foreach(prefix, prefixes)
		if (text_starts_with(name, *prefix))
			return !text_equal(name, COUNTER_THREAD_TIME);

	/* gatord counts interrupts with tracepoints, which follow the threads. */
	return text_starts_with(name, "Linux_irq_") && !reader->layout.perf_frames;
}

/* Under this one key, gator.ko gives the machine's used memory and each process's resident set. */
static void split_used_memory(struct apc_reader *reader, int32_t key)
{
	struct capture_facts *facts = &reader->capture.facts;
	uint32_t index = facts_add_figure(facts, PROCESS_RESIDENT);

	facts->counters.items[index].is_unchosen = false;
	idmap_put(&reader->process_part_by_key, (uint32_t)key)->index = index;
}

static void map_keys(struct apc_reader *reader)
{
	const struct apc_layout *layout = &reader->layout;

	for (size_t i = 0; i < layout->keys.count; i++) {
		const char *name = reader->capture.facts.counters.items[i].name;

		idmap_put(&reader->counter_by_key, (uint32_t)layout->keys.items[i])->index = i;
		if (!layout->is_ours && !layout->perf_frames &&
		    text_equal(name, "Linux_meminfo_memused"))
			split_used_memory(reader, layout->keys.items[i]);
	}
}

int reader_load_files(struct apc_reader *reader, struct error *error)
{
	struct capture_facts *facts = &reader->capture.facts;

	if (load_captured(reader, error) < 0)
		return -1;
	array_foreach(file, optional_files) {
		const char *path = member(reader, file->name);

		if (path && file->load(reader, path, error) < 0)
			doubts_add(&reader->capture.doubts, DOUBT_FLAW, "ignored: %s",
				   error->cause);
	}
	facts->no_settings = !reader->layout.has_side_file;
	facts->no_kernel_samples |= reader->capture.settings.exclude_kernel;
	if (reader->layout.is_ours && !reader->layout.has_side_file)
		do_without_side_file(reader, member(reader, APC_SIDE_FILE));
	consult_builtin(facts);
	rename_repeats(facts);
	vec_foreach(counter, &facts->counters)
		counter->is_machine_wide |= is_named_machine_wide(reader, counter->name);
	map_keys(reader);
	return 0;
}

void reader_load_last_files(struct apc_reader *reader)
{
	load_extras(reader);
	load_kallsyms(reader);
}
