#include "capture/facts.h"

#include "util/text.h"

const char *const scope_names[SCOPES] = {
	"system", "command", "processes", "user", "log", "unknown"
};
const char *const stop_reason_names[STOP_REASONS] = { "unknown", "duration", "buffer-full",
						      "signal",  "exit",     "error" };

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
	vec_free(&facts->skipped_counters);
	pool_free(&facts->pool);
}

uint32_t facts_add_counter(struct capture_facts *facts, const struct capture_counter *counter)
{
	vec_push(&facts->counters, *counter);
	return facts->counters.count - 1;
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
