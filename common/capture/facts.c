#include "capture/facts.h"

#include "util/text.h"

/* A PMU's counters are compared in pairs. No board has so many that this limit matters. */
#define COMPARED_MAX 1024

const char *const scope_names[SCOPES] = {
	"system", "command", "processes", "user", "log", "unknown"
};
const char *const stop_reason_names[STOP_REASONS] = { "unknown", "duration", "buffer-full",
						      "signal",  "exit",     "error",
						      "snapshot" };

void facts_init(struct capture_facts *facts)
{
	*facts = (struct capture_facts){
		.target = "", .cores = 1, .duration_ns = -1, .exit_status = -1
	};
}

void facts_free(struct capture_facts *facts)
{
	vec_free(&facts->core_names);
	vec_free(&facts->attributes);
	vec_free(&facts->counters);
	vec_free(&facts->images);
	vec_free(&facts->modules);
	vec_free(&facts->snapshot.threads);
	vec_free(&facts->skipped_counters);
	metrics_free(&facts->metrics);
	pool_free(&facts->pool);
}

static const char *find_pmu(const struct capture_counter *counter, struct pool *pool)
{
	const char *suffix = strrchr(counter->name, '_');

	if (!suffix || counter->event == NO_EVENT_CODE ||
	    (!text_equal(suffix, "_ccnt") && !text_starts_with(suffix, "_cnt")))
		return NULL;
	return pool_copy(pool, counter->name, suffix - counter->name);
}

uint32_t facts_add_counter(struct capture_facts *facts, const struct capture_counter *counter)
{
	struct capture_counter *added = vec_push(&facts->counters, *counter);

	added->pmu = facts->counters.count <= COMPARED_MAX ? find_pmu(counter, &facts->pool) : NULL;
	added->charge_scale = 1;
	added->figure = process_figure_in(counter->name);
	added->is_unchosen = added->figure;
	return facts->counters.count - 1;
}

uint32_t facts_add_figure(struct capture_facts *facts, enum process_figure figure)
{
	return facts_add_counter(
		facts, &(struct capture_counter){ .name = process_figure_counter(figure),
						  .event = NO_EVENT_CODE,
						  .style = process_figure_style(figure) });
}

bool facts_have_figure(const struct capture_facts *facts, enum process_figure figure)
{
	vec_foreach(counter, &facts->counters)
		if (counter->figure == figure)
			return true;
	return false;
}

bool facts_have_chosen_counters(const struct capture_facts *facts)
{
	vec_foreach(counter, &facts->counters)
		if (!counter->is_unchosen)
			return true;
	return false;
}

bool counter_goes_by(const struct capture_counter *counter, const char *name)
{
	char *title = style_spec(&counter->style);
	bool is_titled = text_equal(title_key(title).text, title_key(name).text);

	free(title);
	return is_titled || counter_names_match(counter->name, name) ||
	       (counter->mnemonic && counter_names_match(counter->mnemonic, name));
}

bool counters_are_alike(const struct capture_counter *a, const struct capture_counter *b)
{
	return text_equal(a->style.title, b->style.title) &&
	       text_equal(a->style.name, b->style.name);
}

/* A command may never run on one cluster, which is then all zeros while its neighbour counts. */
bool counter_is_silent(const struct capture_facts *facts, const struct capture_counter *counter)
{
	bool moved_elsewhere = false;

	if (!counter->pmu || counter->has_moved)
		return false;
	vec_foreach(other, &facts->counters) {
		if (!other->pmu || !other->has_moved)
			continue;
		if (text_equal(other->pmu, counter->pmu))
			return true;
		moved_elsewhere |= counters_are_alike(other, counter);
	}
	return !moved_elsewhere;
}

void facts_add_attribute(struct capture_facts *facts, struct slice key, struct slice value)
{
	struct capture_attribute attribute = {
		.key = pool_copy(&facts->pool, key.data, key.size),
		.value = pool_copy(&facts->pool, value.data, value.size),
	};

	vec_push(&facts->attributes, attribute);
}

const char *facts_attribute(const struct capture_facts *facts, const char *key)
{
	vec_foreach(attribute, &facts->attributes)
		if (text_equal(attribute->key, key))
			return attribute->value;
	return NULL;
}

static bool counts_time(const struct capture_counter *counter)
{
	return strcasestr(counter->name, "_ccnt") || strcasestr(counter->name, "_CLOCK") ||
	       text_equal(counter->style.name, "Cycles");
}

bool facts_show_modes(const struct capture_facts *facts)
{
	bool follows_time = facts->sample_rate || facts->scope == SCOPE_LOG;

	vec_foreach(counter, &facts->counters)
		if (counter->count)
			follows_time = counts_time(counter);
	return follows_time && !facts->no_samples && !facts->no_kernel_samples &&
	       !facts->no_switches;
}

bool facts_come_from_perf(const struct capture_facts *facts)
{
	return facts->producer && text_starts_with(facts->producer, "gator-convert ") &&
	       facts->scope != SCOPE_LOG;
}

const char *facts_advise_on_waits(const struct capture_facts *facts)
{
	if (facts->scope == SCOPE_LOG)
		return "gator-convert(1) says how a log gives its wake-ups";
	if (facts_come_from_perf(facts))
		return "record with: perf sched record -g";
	return "record with --waits, as root if you can";
}
