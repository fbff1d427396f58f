/* Gives events their counters: the lowest free slot, on each device that has the event. */
#include "target/slots.h"
#include "cli/cli.h"
#include "util/text.h"

/* The entry's slot in `set`, or -1. */
static int slot_in(const struct inventory *inventory, const struct entry *entry,
		   const struct counter_set *set)
{
	int slot;

	return catalogue_set_of_slot(&inventory->catalogue, entry->counter, &slot) == set &&
			       slot < SLOTS_MAX
		       ? slot
		       : -1;
}

/* Linux_irq_irq is each cluster's _irq, but one cluster's is not another's. */
static bool covers(const char *held, const char *wanted)
{
	struct name_key a = counter_spelling_key(held), b = counter_spelling_key(wanted);

	return text_equal(a.text, b.text) || text_equal(a.text, counter_name_key(wanted).text) ||
	       text_equal(b.text, counter_name_key(held).text);
}

static bool counts(const struct inventory *inventory, const struct entry *entry,
		   const struct countable *countable)
{
	const struct catalogue_event *event = countable->event;

	if (countable->counter && covers(entry->counter, countable->counter))
		return true;
	if (!event->set || slot_in(inventory, entry, event->set) < 0)
		return false;

	/* A slot may stand in for the cycle counter. */
	return countable->counter
		       ? catalogue_find(&inventory->catalogue, entry->counter, entry->code) == event
		       : entry->code == event->code;
}

struct entry *configuration_find(const struct configuration *configuration,
				 const struct inventory *inventory,
				 const struct countable *countable)
{
	vec_foreach(entry, &configuration->entries)
		if (counts(inventory, entry, countable))
			return entry;
	return NULL;
}

static uint64_t usable_slots(const struct inventory *inventory, const struct spec_match *match,
			     const struct counter_set *set)
{
	uint64_t slots = target_slots(&inventory->target, set);

	if (match->lacking)
		slots = set->slots ? UINT64_MAX >> (SLOTS_MAX - set->slots) : 0;
	if (match->slot >= 0)
		slots &= match->slot < SLOTS_MAX ? UINT64_C(1) << match->slot : 0;
	return slots;
}

static int lowest_free_slot(const struct configuration *configuration,
			    const struct inventory *inventory, const struct spec_match *match,
			    const struct counter_set *set, bool in_turns)
{
	uint64_t slots = usable_slots(inventory, match, set);

	if (in_turns && slots && match->slot < 0)
		slots |= UINT64_MAX << (SLOTS_MAX - 1 - __builtin_clzll(slots));
	vec_foreach(entry, &configuration->entries) {
		int slot = slot_in(inventory, entry, set);

		if (slot >= 0)
			slots &= ~(UINT64_C(1) << slot);
	}
	return slots ? __builtin_ctzll(slots) : -1;
}

static int fail_full(const struct configuration *configuration, const struct inventory *inventory,
		     const struct spec_match *match, const struct catalogue_event *event,
		     struct error *error)
{
	const struct counter_set *set = event->set;
	uint64_t usable = usable_slots(inventory, match, set);
	struct buffer holders = { 0 };

	vec_foreach(entry, &configuration->entries) {
		const struct catalogue_event *holder =
			catalogue_find(&inventory->catalogue, entry->counter, entry->code);
		int slot = slot_in(inventory, entry, set);

		if (slot < 0 || !(usable >> slot & 1))
			continue;
		buffer_join(&holders, ", ", "");
		if (holder)
			buffer_printf(&holders, "cnt%d is %s: %s", slot, holder->style.title,
				      holder->style.name);
		else
			buffer_printf(&holders, "cnt%d is 0x%02" PRIx64, slot, entry->code);
	}
	error_set(error, "no free slot on %s for %s: %s (%s)", set->device, event->style.title,
		  event->style.name,
		  holders.size ? buffer_text(&holders) : "the target has no such slot");
	buffer_free(&holders);
	return fail_remedy(error, "leave one event out, or record twice");
}

static bool add_countable(struct configuration *configuration, const struct inventory *inventory,
			  const struct spec_match *match, const struct countable *countable,
			  bool in_turns)
{
	const struct catalogue_event *event = countable->event;
	struct entry entry = { .counter = countable->counter,
			       .code = event->pmu ? NO_EVENT_CODE : event->code };

	if (configuration_find(configuration, inventory, countable))
		return true;
	if (!entry.counter) {
		int slot = lowest_free_slot(configuration, inventory, match, event->set, in_turns);

		if (slot < 0)
			return false;
		entry.counter = pool_printf(&configuration->pool, "%s%d", event->set->name, slot);
	}
	if (*event->style.title) {
		entry.title = event->style.title;
		entry.name = event->style.name;
	}
	vec_push(&configuration->entries, entry);
	return true;
}

static int add_match(struct configuration *configuration, const struct inventory *inventory,
		     const struct spec_match *match, bool in_turns, string_list *full,
		     struct error *error)
{
	size_t before = configuration->entries.count, refused = 0;
	const struct catalogue_event *roomiest = NULL;

	vec_foreach(countable, &match->countables) {
		if (add_countable(configuration, inventory, match, countable, in_turns))
			continue;
		refused++;
		if (!roomiest || countable->event->set->slots > roomiest->set->slots)
			roomiest = countable->event;
		if (full)
			vec_push(full, countable->event->set->device);
	}
	if (!roomiest || (match->lacking && refused < match->countables.count))
		return 0;
	configuration->entries.count = before;
	return fail_full(configuration, inventory, match, roomiest, error);
}

int configuration_add(struct configuration *configuration, const struct inventory *inventory,
		      const struct spec_match *match, string_list *full, struct error *error)
{
	return add_match(configuration, inventory, match, false, full, error);
}

int configuration_add_in_turns(struct configuration *configuration,
			       const struct inventory *inventory, const struct spec_match *match,
			       struct error *error)
{
	return add_match(configuration, inventory, match, true, NULL, error);
}

static int add_for_metric(struct configuration *configuration, const struct inventory *inventory,
			  const struct metric_match *match, struct countable countable,
			  struct error *error)
{
	struct spec_match one = { .countables = { .items = &countable, .count = 1 },
				  .slot = -1,
				  .lacking = match->lacking };
	const char *name = match->metric->name;

	if (configuration_add_in_turns(configuration, inventory, &one, error) < 0)
		return -1;
	struct entry *entry = configuration_find(configuration, inventory, &countable);

	if (!entry->metrics)
		entry->metrics = pool_strdup(&configuration->pool, name);
	else if (!text_has_word(entry->metrics, name))
		entry->metrics = pool_printf(&configuration->pool, "%s %s", entry->metrics, name);
	return 0;
}

int configuration_add_metric(struct configuration *configuration, const struct inventory *inventory,
			     const struct metric_match *match, struct error *error)
{
	vec_foreach(choice, &match->choices)
		for (size_t i = 0; i < choice->event_count; i++)
			if (add_for_metric(configuration, inventory, match, choice->events[i],
					   error) < 0)
				return -1;
	return 0;
}

/* A file may have only one count. gator-record applies it to the same event on every cluster. */
int configuration_set_trigger(struct configuration *configuration,
			      const struct inventory *inventory, const struct spec_match *match,
			      int64_t period, struct error *error)
{
	const struct counter_style *style = &match->countables.items[0].event->style;
	struct entry *trigger = NULL;

	vec_foreach(countable, &match->countables)
		if (!trigger && countable->event->can_sample)
			trigger = configuration_find(configuration, inventory, countable);
	if (!trigger) {
		error_set(error, "%s: %s does not support event-based sampling", style->title,
			  style->name);
		return fail_remedy(error, "it can only be counted");
	}
	vec_foreach(entry, &configuration->entries) {
		if (entry->count && entry != trigger)
			cli_note("%s is no longer sampled, since only one event can be",
				 entry->counter);
		entry->count = 0;
	}
	trigger->count = period;
	return 0;
}

bool entry_takes_turns(const struct entry *entry, const struct inventory *inventory)
{
	int slot;
	const struct counter_set *set =
		catalogue_set_of_slot(&inventory->catalogue, entry->counter, &slot);

	return entry->metrics && set && slot >= set->slots &&
	       !target_has(&inventory->target, entry->counter);
}

void configuration_add_defaults(struct configuration *configuration, struct inventory *inventory)
{
	static const char *const specs[] = {
		COUNTER_USER,
		COUNTER_SYSTEM,
		COUNTER_CONTENTION,
		COUNTER_IO_WAIT,
		"Clock:Cycles",
		"Instruction:Executed",
		COUNTER_FREQUENCY,
		"Linux_block_rq_rd",
		"Linux_block_rq_wr",
		"Linux_net_rx",
		"Linux_net_tx",
		"Linux_meminfo_memused",
		"Linux_meminfo_memfree",
	};
	struct spec_match match;
	struct error ignored;

	array_foreach(spec, specs) {
		if (inventory_offers(inventory, *spec, &match))
			configuration_add(configuration, inventory, &match, NULL, &ignored);
		vec_free(&match.countables);
	}
}
