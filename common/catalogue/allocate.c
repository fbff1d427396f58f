/* Gives events their counters: the lowest free slot, on each device that has the event. */
#include "catalogue/configuration.h"
#include "util/text.h"

/* The entry's slot in `set`, or -1. */
static int slot_in(const struct menu *menu, const struct entry *entry,
		   const struct counter_set *set)
{
	int slot;

	return catalogue_set_of_slot(&menu->catalogue, entry->counter, &slot) == set &&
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

struct entry *configuration_find(const struct configuration *configuration, const struct menu *menu,
				 const struct offer *offer)
{
	const struct catalogue_event *event = offer->event;

	vec_foreach(entry, &configuration->entries)
		if (offer->counter
			    ? covers(entry->counter, offer->counter)
			    : entry->code == event->code && slot_in(menu, entry, event->set) >= 0)
			return entry;
	return NULL;
}

static uint64_t usable_slots(const struct menu *menu, const struct choice *choice,
			     const struct counter_set *set)
{
	uint64_t slots = target_slots(&menu->target, set);

	if (choice->lacking)
		slots = set->slots ? UINT64_MAX >> (SLOTS_MAX - set->slots) : 0;
	if (choice->slot >= 0)
		slots &= choice->slot < SLOTS_MAX ? UINT64_C(1) << choice->slot : 0;
	return slots;
}

static int lowest_free_slot(const struct configuration *configuration, const struct menu *menu,
			    const struct choice *choice, const struct counter_set *set)
{
	uint64_t slots = usable_slots(menu, choice, set);

	vec_foreach(entry, &configuration->entries) {
		int slot = slot_in(menu, entry, set);

		if (slot >= 0)
			slots &= ~(UINT64_C(1) << slot);
	}
	return slots ? __builtin_ctzll(slots) : -1;
}

static int fail_full(const struct configuration *configuration, const struct menu *menu,
		     const struct choice *choice, const struct catalogue_event *event,
		     struct error *error)
{
	const struct counter_set *set = event->set;
	uint64_t usable = usable_slots(menu, choice, set);
	struct buffer holders = { 0 };

	vec_foreach(entry, &configuration->entries) {
		const struct catalogue_event *holder =
			catalogue_find(&menu->catalogue, entry->counter, entry->code);
		int slot = slot_in(menu, entry, set);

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

static bool add_offer(struct configuration *configuration, const struct menu *menu,
		      const struct choice *choice, const struct offer *offer)
{
	const struct catalogue_event *event = offer->event;
	struct entry entry = { .counter = offer->counter,
			       .code = event->pmu ? NO_EVENT_CODE : event->code };

	if (configuration_find(configuration, menu, offer))
		return true;
	if (!entry.counter) {
		int slot = lowest_free_slot(configuration, menu, choice, event->set);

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

int configuration_add(struct configuration *configuration, const struct menu *menu,
		      const struct choice *choice, string_list *full, struct error *error)
{
	size_t before = configuration->entries.count, refused = 0;
	const struct catalogue_event *roomiest = NULL;

	vec_foreach(offer, &choice->offers) {
		if (add_offer(configuration, menu, choice, offer))
			continue;
		refused++;
		if (!roomiest || offer->event->set->slots > roomiest->set->slots)
			roomiest = offer->event;
		if (full)
			vec_push(full, offer->event->set->device);
	}
	if (!roomiest || (choice->lacking && refused < choice->offers.count))
		return 0;
	configuration->entries.count = before;
	return fail_full(configuration, menu, choice, roomiest, error);
}

void configuration_add_defaults(struct configuration *configuration, struct menu *menu)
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
	struct choice choice;
	struct error ignored;

	array_foreach(spec, specs) {
		if (menu_choose(menu, *spec, &choice, &ignored) == 0 && !choice.lacking)
			configuration_add(configuration, menu, &choice, NULL, &ignored);
		vec_free(&choice.offers);
	}
}
