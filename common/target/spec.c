/* What a SPEC means: Title:Name, a counter's name, or SET:CODE. */
#include "target/inventory.h"
#include "util/number.h"
#include "util/text.h"

#include <stdio.h>

#define SUGGESTIONS 3

/* Codes below this mean the same on every Arm core. */
#define ARCHITECTURAL_CODES 0x40

char *event_spec(const struct catalogue_event *event)
{
	char *spec = xasprintf("%s:%s", event->style.title, event->style.name);

	for (char *space = spec; (space = strchr(space, ' '));)
		*space = '-';
	return spec;
}

static struct name_key key_of(const struct catalogue_event *event)
{
	char text[2 * sizeof(struct name_key)];

	snprintf(text, sizeof(text), "%s:%s", event->style.title, event->style.name);
	return title_key(text);
}

static bool is_arm_core(const struct counter_set *set)
{
	return set && set->is_cpu &&
	       (text_starts_with(set->name, "ARMv") || text_starts_with(set->name, "Other"));
}

/* Whether a newer file's event is one of the built-in catalogue's, under another title. */
static bool is_twin(const struct catalogue *builtin, const struct catalogue_event *ours,
		    const struct catalogue_event *theirs)
{
	if (!ours->counter != !theirs->counter || (!ours->counter && ours->code != theirs->code))
		return false;
	if (ours->counter ? counter_names_match(ours->counter, theirs->counter)
			  : counter_names_match(ours->set->name, theirs->set->name))
		return true;
	if (!ours->set || !ours->set->codes || !is_arm_core(theirs->set))
		return false;
	if (ours->counter)
		return text_ends_with(theirs->counter, "_ccnt") &&
		       !catalogue_set(builtin, theirs->set->name);
	return ours->code < ARCHITECTURAL_CODES;
}

static bool has_device(const countable_list *countables, const char *device)
{
	vec_foreach(countable, countables)
		if (text_equal(countable->device, device))
			return true;
	return false;
}

static void match_retitled(const struct inventory *inventory, const struct name_key *key,
			   countable_list *found)
{
	const struct catalogue *builtin = inventory->catalogue.builtin;

	vec_foreach(ours, &builtin->events) {
		if (!text_equal(key_of(*ours).text, key->text))
			continue;
		vec_foreach(countable, &inventory->countables)
			if (is_twin(builtin, *ours, countable->event) &&
			    !has_device(found, countable->device))
				vec_push(found, *countable);
	}
}

static void match_title(const struct inventory *inventory, const char *spec, countable_list *found)
{
	struct name_key key = title_key(spec);

	vec_foreach(countable, &inventory->countables)
		if (text_equal(key_of(countable->event).text, key.text))
			vec_push(found, *countable);
	if (inventory->catalogue.builtin)
		match_retitled(inventory, &key, found);
}

/* One cluster's own name picks that cluster; any other spelling picks them all. */
static void match_counter(const struct inventory *inventory, const char *name,
			  countable_list *found)
{
	struct name_key (*const keys[])(const char *) = { counter_spelling_key, counter_name_key };

	for (size_t i = 0; i < ARRAY_SIZE(keys) && !found->count; i++) {
		struct name_key wanted = keys[i](name);

		vec_foreach(countable, &inventory->countables)
			if (countable->counter &&
			    text_equal(keys[i](countable->counter).text, wanted.text))
				vec_push(found, *countable);
	}
}

static const struct counter_set *find_set(struct catalogue *catalogue, const char *name, int *slot)
{
	const struct counter_set *set = catalogue_set(catalogue, name);

	if (!set)
		set = catalogue_set(catalogue, pool_printf(&catalogue->pool, "%s_cnt", name));
	vec_foreach(other, &catalogue->sets)
		if (!set && (*other)->device && counter_names_match((*other)->device, name))
			set = *other;
	return set ? set : catalogue_set_of_slot(catalogue, name, slot);
}

static void match_code(struct inventory *inventory, const char *spec, struct spec_match *match)
{
	struct catalogue *catalogue = &inventory->catalogue;
	const char *colon = strrchr(spec, ':');
	int64_t code;
	int slot = -1;

	if (!colon || !parse_integer(colon + 1, 0, INT64_MAX, &code))
		return;
	const char *name = pool_copy(&catalogue->pool, spec, colon - spec);
	const struct counter_set *set = find_set(catalogue, name, &slot);

	if (!set) {
		match_counter(inventory, name, &match->countables);
		return;
	}
	const struct catalogue_event *event = catalogue_coded(catalogue, set->name, code);

	vec_foreach(fixed, &catalogue->events)
		if (!event && slot < 0 && (*fixed)->set == set && (*fixed)->code == code)
			event = *fixed;
	event = event ? event : catalogue_raw_event(catalogue, set, code);
	vec_push(&match->countables, (struct countable){ .event = event,
							 .counter = event->counter,
							 .device = set->name });
	match->slot = slot;
}

/* A counter of the target's that no file describes can still be asked for by name. */
static void match_undescribed(struct inventory *inventory, const char *name, countable_list *found)
{
	struct pool *pool = &inventory->catalogue.pool;

	vec_foreach(entry, &inventory->target.names.entries) {
		struct catalogue_event event = { .counter = entry->data,
						 .code = NO_EVENT_CODE,
						 .style = style_plain("", "") };

		if (!found->count && counter_names_match(entry->data, name))
			vec_push(found, (struct countable){ .event = (void *)pool_copy(
								    pool, &event, sizeof(event)),
							    .counter = entry->data,
							    .device = "" });
	}
}

struct suggestion {
	size_t distance;
	char *spec;
};

static void consider(struct suggestion best[SUGGESTIONS], size_t distance, char *spec)
{
	struct suggestion candidate = { .distance = distance, .spec = spec };

	for (size_t i = 0; i < SUGGESTIONS && candidate.spec; i++) {
		struct suggestion held = best[i];

		if (held.spec && text_equal(held.spec, candidate.spec))
			break;
		if (!held.spec || candidate.distance < held.distance) {
			best[i] = candidate;
			candidate = held;
		}
	}
	free(candidate.spec);
}

static size_t distance_from(const struct name_key *typed, struct name_key key)
{
	size_t distance = name_distance(typed, &key);

	/* Half of a name is nearer to it than its length suggests. */
	return strstr(key.text, typed->text) ? MIN(distance, 3U) : distance;
}

static int fail_unknown(struct inventory *inventory, const char *spec, struct error *error)
{
	struct suggestion best[SUGGESTIONS] = { 0 };
	struct name_key typed = title_key(spec);
	struct buffer names = { 0 };
	size_t farthest = strlen(typed.text) / 2 + 1;

	if (find_set(&inventory->catalogue, spec, NULL)) {
		error_set(error, "%s needs an event code", spec);
		return fail_remedy(error, "write %s:0xCODE, or name the event as Title:Name", spec);
	}
	vec_foreach(countable, &inventory->countables) {
		if (!inventory->is_default_target &&
		    target_lacks(&inventory->target, countable->event))
			continue;
		consider(best, distance_from(&typed, key_of(countable->event)),
			 event_spec(countable->event));
		if (countable->counter)
			consider(best, distance_from(&typed, title_key(countable->counter)),
				 xstrdup(countable->counter));
	}
	array_foreach(suggestion, best) {
		if (suggestion->spec && suggestion->distance <= farthest)
			buffer_join(&names, ", ", suggestion->spec);
		free(suggestion->spec);
	}
	error_set(error, "no event is named %s", spec);
	if (names.size)
		error_set_remedy(error, "the nearest are %s", buffer_text(&names));
	else
		error_set_remedy(error, "'gator-events list' shows the names");
	buffer_free(&names);
	return -1;
}

static void prefer_available(const struct inventory *inventory, struct spec_match *match)
{
	countable_list *countables = &match->countables;
	size_t kept = 0;

	vec_foreach(countable, countables)
		if (!target_lacks(&inventory->target, countable->event))
			countables->items[kept++] = *countable;
	if (kept)
		countables->count = kept;
	else
		match->lacking = target_lacks(&inventory->target, countables->items[0].event);
}

static void add_exact_spec(struct buffer *out, const struct countable *countable)
{
	buffer_join(out, ", ", countable_name(countable));
	if (!countable->counter)
		buffer_printf(out, ":0x%02" PRIx64, countable->event->code);
}

static int check_unambiguous(const countable_list *countables, const char *spec,
			     struct error *error)
{
	struct buffer rivals = { 0 };

	vec_foreach(countable, countables) {
		size_t same_device = 0;

		vec_foreach(other, countables)
			same_device += text_equal(countable->device, other->device);
		if (same_device > 1)
			add_exact_spec(&rivals, countable);
	}
	if (!rivals.size)
		return 0;
	error_set(error, "%s is ambiguous", spec);
	error_set_remedy(error, "name one of %s", buffer_text(&rivals));
	buffer_free(&rivals);
	return -1;
}

int inventory_match(struct inventory *inventory, const char *spec, struct spec_match *match,
		    struct error *error)
{
	*match = (struct spec_match){ .slot = -1 };
	match_title(inventory, spec, &match->countables);
	if (!match->countables.count)
		match_counter(inventory, spec, &match->countables);
	if (!match->countables.count)
		match_code(inventory, spec, match);
	if (!match->countables.count && !find_set(&inventory->catalogue, spec, NULL))
		match_undescribed(inventory, spec, &match->countables);
	if (!match->countables.count)
		return fail_unknown(inventory, spec, error);
	prefer_available(inventory, match);
	if ((match->lacking && !inventory->is_default_target) ||
	    check_unambiguous(&match->countables, spec, error) == 0)
		return 0;
	vec_free(&match->countables);
	return -1;
}
