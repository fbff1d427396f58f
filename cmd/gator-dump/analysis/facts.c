#include "gator-dump/analysis/facts.h"

#include "util/number.h"

#include <time.h>

#define add_detail(facts, heading, ...)           \
	vec_push(&(facts)->details,               \
		 (struct fact){ .label = heading, \
				.text = pool_printf(&(facts)->pool, __VA_ARGS__) })
#define add_doubt(facts, ...) vec_push(&(facts)->doubts, pool_printf(&(facts)->pool, __VA_ARGS__))

static void describe_origin(struct facts *facts, const struct capture_meta *meta)
{
	static const char *const scopes[] = { "the whole system", "a command", "chosen processes",
					      "one user's processes", "a converted log" };
	const char *uname = meta_attribute(meta, "uname");
	time_t created = (time_t)meta->created;
	char date[40] = "";
	struct tm parts;

	if (gmtime_r(&created, &parts))
		strftime(date, sizeof(date), "%Y-%m-%d %H:%M:%S UTC", &parts);
	add_detail(facts, "Target", "%s, %d core%s%s%s", meta->target, meta->cores,
		   meta->cores == 1 ? "" : "s", meta->core_names.count ? ", " : "",
		   meta->core_names.count ? meta->core_names.items[0].name : "");
	if (uname)
		add_detail(facts, "System", "%s", uname);
	add_detail(facts, "Made", "%s by %s, protocol %d", date,
		   meta->producer ? meta->producer : "gatord", meta->protocol);
	add_detail(facts, "Scope", "%s%s%s", scopes[meta->scope], meta->subject ? ": " : "",
		   meta->subject ? meta->subject : "");
}

static void describe_options(struct facts *facts, const struct capture_meta *meta)
{
	const struct settings *settings = &meta->settings;

	if (meta->scope == SCOPE_LOG)
		return;
	const char *rate = meta->sample_rate ? pool_printf(&facts->pool, "%d Hz", meta->sample_rate)
					     : "no timer samples";

	vec_foreach(counter, &meta->counters)
		if (counter->count)
			rate = pool_printf(&facts->pool, "a sample every %" PRId64 " of %s: %s",
					   counter->count, counter->style.title,
					   counter->style.name);

	if (!meta->has_side_file)
		add_detail(facts, "Options", "%s", rate);
	else
		add_detail(facts, "Options", "%s, %scall stacks, %s buffer%s", rate,
			   settings->call_stacks ? "" : "no ", settings_buffer_name(settings),
			   settings->exclude_kernel ? ", user space only" : "");
}

static void describe_load(struct facts *facts, const struct usage *usage)
{
	static const char *const endings[] = { "",
					       ", the duration asked for",
					       ", until the buffer filled",
					       ", until a signal",
					       ", until what was recorded exited",
					       ", until an error" };
	const struct dump *dump = usage->dump;
	const struct capture_meta *meta = dump->meta;
	int64_t length = dump->to - dump->from;

	add_detail(facts, "Length", "%s%s%s", format_duration(meta->duration_ns).text,
		   endings[meta->stop_reason], meta->complete ? "" : " (incomplete)");
	if (length != meta->duration_ns)
		add_detail(facts, "Range", "%s s to %s s", format_seconds(dump->from).text,
			   format_seconds(dump->to).text);
	add_detail(facts, "Events", "%" PRId64 " samples, %" PRId64 " switches, %" PRIu64 " lost",
		   usage->samples, usage->switches, meta_total_losses(meta).lost);
	if (usage->busy_ns < 0 || !length)
		return;
	add_detail(facts, "Load", "%.2f cores: %s running%s%s%s",
		   (double)usage->busy_ns / (double)length, format_duration(usage->busy_ns).text,
		   usage->idle_ns < 0 ? "" : ", ",
		   usage->idle_ns < 0 ? "" : format_duration(usage->idle_ns).text,
		   usage->idle_ns < 0 ? "" : " idle");
}

static void list_doubts(struct facts *facts, const struct usage *usage)
{
	const struct capture_meta *meta = usage->dump->meta;

	vec_foreach(note, &meta->notes)
		add_doubt(facts, "%s", *note);
	if (meta->foreign_streams)
		add_doubt(facts, "external streams that are not annotations, skipped: %zu",
			  meta->foreign_streams);
	for (size_t core = 0; core < meta->losses.count; core++) {
		const struct core_losses *losses = &meta->losses.items[core];

		if (losses->lost)
			add_doubt(facts, "core %zu lost %" PRIu64 " records", core, losses->lost);
		if (losses->throttled)
			add_doubt(facts,
				  "the kernel throttled sampling %" PRIu64 " time%s on core %zu",
				  losses->throttled, losses->throttled == 1 ? "" : "s", core);
	}
	vec_foreach(counter, &meta->skipped_counters)
		add_doubt(facts, "%s%s%s was not recorded: %s", counter->title,
			  *counter->label ? ": " : "", counter->label, counter->reason);
	vec_foreach(counter, &meta->counters)
		if (counter->multiplexed)
			add_doubt(
				facts,
				"%s shared its hardware counter, so its values are scaled estimates",
				counter->name);
}

void facts_gather(struct facts *facts, const struct usage *usage)
{
	*facts = (struct facts){ 0 };
	add_detail(facts, "Capture", "%s", apc_reader_path(usage->dump->reader));
	describe_origin(facts, usage->dump->meta);
	describe_options(facts, usage->dump->meta);
	describe_load(facts, usage);
	list_doubts(facts, usage);
}

void facts_free(struct facts *facts)
{
	vec_free(&facts->details);
	vec_free(&facts->doubts);
	pool_free(&facts->pool);
}
