#include "catalogue/catalogue.h"

#include "catalogue/lists.h"
#include "util/text.h"

#include <stdio.h>

/* Sets, fixed counters and coded events share one table, told apart by these or by the code. */
enum { KEY_OF_SET = -2, KEY_OF_COUNTER = -3 };

/* In Armv7 too, where the cycle counter itself goes by 0xff. */
#define CPU_CYCLES_CODE 0x11

struct key {
	char text[sizeof(struct name_key) + 24];
};

static struct key key_for(const char *name, int64_t code)
{
	struct key key;

	snprintf(key.text, sizeof(key.text), "%s %" PRId64, counter_name_key(name).text, code);
	return key;
}

static void *look_up(const struct catalogue *catalogue, const char *name, int64_t code)
{
	struct key key = key_for(name, code);

	return idmap_get(&catalogue->by_key,
			 intern_find(&catalogue->keys, key.text, strlen(key.text)));
}

static void **place_of(struct catalogue *catalogue, const char *name, int64_t code)
{
	return &idmap_put(&catalogue->by_key,
			  intern_text(&catalogue->keys, key_for(name, code).text))
			->pointer;
}

void catalogue_free(struct catalogue *catalogue)
{
	if (catalogue->builtin)
		catalogue_free(catalogue->builtin);
	free(catalogue->builtin);
	lists_free(catalogue->lists);
	metrics_free(&catalogue->metrics);
	vec_free(&catalogue->sets);
	vec_free(&catalogue->events);
	idmap_free(&catalogue->set_by_cpuid);
	idmap_free(&catalogue->by_key);
	intern_free(&catalogue->keys);
	pool_free(&catalogue->pool);
}

struct counter_set *catalogue_add_set(struct catalogue *catalogue, const char *name)
{
	void **place = place_of(catalogue, name, KEY_OF_SET);

	if (!*place) {
		struct counter_set set = { .name = pool_strdup(&catalogue->pool, name) };

		*place = pool_copy(&catalogue->pool, &set, sizeof(set));
		vec_push(&catalogue->sets, *place);
	}
	return *place;
}

void catalogue_add(struct catalogue *catalogue, const struct catalogue_event *event)
{
	struct catalogue_event *copy = (void *)pool_copy(&catalogue->pool, event, sizeof(*event));
	void **place = event->counter ? place_of(catalogue, event->counter, KEY_OF_COUNTER)
				      : place_of(catalogue, event->set->name, event->code);
	struct catalogue_event *old = *place;

	/* Within one file, each cluster has its own copy of what is one counter to us. */
	if (old && old->file != event->file)
		old->replaced = true;
	if (old && !copy->mnemonic && old->code == copy->code)
		copy->mnemonic = old->mnemonic;
	if (!old || old->replaced)
		*place = copy;
	vec_push(&catalogue->events, copy);
}

const struct counter_set *catalogue_set(const struct catalogue *catalogue, const char *name)
{
	return look_up(catalogue, name, KEY_OF_SET);
}

const struct counter_set *catalogue_set_of_slot(const struct catalogue *catalogue, const char *slot,
						int *number)
{
	size_t length = strlen(slot);

	while (length && is_digit(slot[length - 1]))
		length--;
	if (!slot[length] || strlen(slot + length) > 2)
		return NULL;
	char *name = xstrndup(slot, length);
	const struct counter_set *set = catalogue_set(catalogue, name);

	free(name);
	if (number)
		*number = (int)strtol(slot + length, NULL, 10);
	return set;
}

const struct counter_set *catalogue_set_of_cpuid(const struct catalogue *catalogue, uint32_t cpuid)
{
	const char *name = idmap_get(&catalogue->set_by_cpuid, cpuid);

	if (name || !catalogue->builtin)
		return name ? catalogue_set(catalogue, name) : NULL;
	const struct counter_set *ours = catalogue_set_of_cpuid(catalogue->builtin, cpuid);
	const struct counter_set *set = ours ? catalogue_set(catalogue, ours->name) : NULL;

	/* Arm has no file for a variant. */
	return !set && ours && ours->like ? catalogue_set(catalogue, ours->like->name) : set;
}

static const struct catalogue_event *find_unreplaced(const struct catalogue *catalogue,
						     const char *name, int64_t code)
{
	const struct catalogue_event *event = look_up(catalogue, name, code);

	return event && !event->replaced ? event : NULL;
}

static const struct catalogue_event *listed_code(const struct catalogue *catalogue,
						 const struct counter_set *set, int64_t code)
{
	vec_foreach(event, catalogue_listed(catalogue, set))
		if (!event->counter && event->code == code)
			return event;
	return NULL;
}

/* The cycle counter is the only one in the lists that needs no slot. */
static const struct catalogue_event *listed_cycles(const struct catalogue *catalogue,
						   const struct counter_set *set)
{
	vec_foreach(event, catalogue_listed(catalogue, set))
		if (event->counter)
			return event;
	return NULL;
}

static const struct counter_set *set_of_cycle_counter(const struct catalogue *catalogue,
						      const char *counter)
{
	struct name_key name = title_key(counter);

	if (!text_ends_with(name.text, "_ccnt"))
		return NULL;
	memcpy(strrchr(name.text, '_'), "_cnt", sizeof("_cnt"));
	return catalogue_set(catalogue, name.text);
}

const struct catalogue_event *catalogue_coded(const struct catalogue *catalogue, const char *set,
					      int64_t code)
{
	if (code < 0)
		return NULL;
	const struct catalogue_event *event = find_unreplaced(catalogue, set, code);

	return event ? event : listed_code(catalogue, catalogue_set(catalogue, set), code);
}

/* By the names that gatord gives to cores. */
static bool has_architectural_codes(const struct counter_set *set)
{
	static const char *const prefixes[] = { "ARMv7",      "ARMv8", "ARMv9",
						UNKNOWN_CORE, "Krait", "Scorpion" };

	array_foreach(prefix, prefixes)
		if (set->is_cpu && text_starts_with(set->name, *prefix))
			return true;
	return false;
}

/* Files list cycles only as the cycle counter's event, but a slot may be given its code. */
static const struct catalogue_event *cycles_in_slot(const struct catalogue *catalogue,
						    const struct counter_set *set, int64_t code)
{
	struct pool pool = { 0 };
	const char *name = counter_for_cluster(CLUSTER_MACRO "_ccnt", set->name, &pool);
	const struct catalogue_event *cycles = catalogue_find(catalogue, name, NO_EVENT_CODE);

	pool_free(&pool);
	if (!cycles || code == NO_EVENT_CODE)
		return NULL;
	bool is_architectural = has_architectural_codes(set) ||
				(set->modern && text_starts_with(set->modern, "ARMv7"));

	return code == cycles->code || (code == CPU_CYCLES_CODE && is_architectural) ? cycles
										     : NULL;
}

const struct catalogue_event *catalogue_find(const struct catalogue *catalogue, const char *counter,
					     int64_t code)
{
	const struct catalogue_event *event = find_unreplaced(catalogue, counter, KEY_OF_COUNTER);

	if (event)
		return event;
	const struct counter_set *set = catalogue_set_of_slot(catalogue, counter, NULL);

	if (!set)
		return listed_cycles(catalogue, set_of_cycle_counter(catalogue, counter));
	event = catalogue_coded(catalogue, set->name, code);
	return event ? event : cycles_in_slot(catalogue, set, code);
}

bool catalogue_is_slot(const struct catalogue *catalogue, const char *counter)
{
	return catalogue_set_of_slot(catalogue, counter, NULL) &&
	       !find_unreplaced(catalogue, counter, KEY_OF_COUNTER);
}

const struct catalogue_event *catalogue_by_mnemonic(const struct catalogue *catalogue,
						    const struct counter_set *set,
						    const char *mnemonic)
{
	vec_foreach(event, &catalogue->events)
		if ((*event)->set == set && !(*event)->replaced &&
		    mnemonics_match((*event)->mnemonic, mnemonic))
			return *event;
	vec_foreach(event, catalogue_listed(catalogue, set))
		if (!event->replaced && mnemonics_match(event->mnemonic, mnemonic))
			return event;
	return NULL;
}

static const struct catalogue *builtin_of(const struct catalogue *catalogue)
{
	return catalogue->builtin ? catalogue->builtin : catalogue;
}

const struct catalogue_event *catalogue_architectural(const struct catalogue *catalogue,
						      int64_t code)
{
	const struct catalogue *builtin = builtin_of(catalogue);

	return listed_code(builtin, catalogue_set(builtin, UNKNOWN_CORE "_cnt"), code);
}

const struct catalogue_event *catalogue_counterpart(const struct catalogue *catalogue,
						    const struct catalogue_event *event)
{
	const struct catalogue *builtin = builtin_of(catalogue);
	const struct catalogue_event *found;

	if (event->counter) {
		const struct counter_set *set = set_of_cycle_counter(builtin, event->counter);

		if (!set && event->set && has_architectural_codes(event->set) &&
		    text_ends_with(event->counter, "_ccnt"))
			set = catalogue_set(builtin, UNKNOWN_CORE "_cnt");
		found = listed_cycles(builtin, set);
		return found ? found : find_unreplaced(builtin, event->counter, KEY_OF_COUNTER);
	}
	found = listed_code(builtin, catalogue_set(builtin, event->set->name), event->code);
	if (!found && has_architectural_codes(event->set))
		found = catalogue_architectural(builtin, event->code);
	return found ? found : find_unreplaced(builtin, event->set->name, event->code);
}

void catalogue_adopt_mnemonics(struct catalogue *catalogue)
{
	vec_foreach(event, &catalogue->events) {
		if ((*event)->mnemonic || (*event)->replaced || !(*event)->set)
			continue;
		const struct catalogue_event *ours = catalogue_counterpart(catalogue, *event);

		(*event)->mnemonic = ours ? ours->mnemonic : NULL;
	}
}

const struct catalogue_event *catalogue_add_tracepoint(struct catalogue *catalogue,
						       const char *name)
{
	if (!is_tracepoint_name(name))
		return NULL;
	name = pool_strdup(&catalogue->pool, name);
	const char *colon = strchr(name, ':');
	struct catalogue_event event = {
		.counter = name,
		.tracepoint = name,
		.code = NO_EVENT_CODE,
		.style = style_plain(pool_copy(&catalogue->pool, name, colon - name), colon + 1),
		.can_sample = true,
		.file = "tracefs",
	};

	event.style.per_cpu = true;
	event.style.description = "Times the kernel passed this tracepoint";
	if (!find_unreplaced(catalogue, name, KEY_OF_COUNTER))
		catalogue_add(catalogue, &event);
	return find_unreplaced(catalogue, name, KEY_OF_COUNTER);
}

const struct catalogue_event *catalogue_raw_event(struct catalogue *catalogue,
						  const struct counter_set *set, int64_t code)
{
	struct pool *pool = &catalogue->pool;
	struct catalogue_event event = {
		.set = set,
		.code = code,
		.style = style_plain(set->device ? set->device : set->name,
				     pool_printf(pool, "Event 0x%02" PRIx64, code)),
		.can_sample = set->is_cpu,
	};

	event.style.per_cpu = set->is_cpu;
	return (const void *)pool_copy(pool, &event, sizeof(event));
}

const char *counter_set_prefix(const char *name, struct pool *pool)
{
	return pool_copy(pool, name,
			 strlen(name) - (text_ends_with(name, "_cnt") ? strlen("_cnt") : 0));
}

const char *counter_for_cluster(const char *counter, const char *set, struct pool *pool)
{
	const char *macro = strstr(counter, CLUSTER_MACRO);

	if (!macro)
		return counter;
	return pool_printf(pool, "%.*s%s%s", (int)(macro - counter), counter,
			   counter_set_prefix(set, pool), macro + strlen(CLUSTER_MACRO));
}
