/* Finds the faults in a configuration.xml. */
#include "cli/cli.h"
#include "gator-mkconfig/mkconfig.h"
#include "machine/probe.h"
#include "util/text.h"

#include <stdio.h>

static size_t report(const struct entry *entry, struct error *error)
{
	if (entry->element)
		xml_fail_at(entry->element, error);
	cli_report(error);
	return 1;
}

size_t check_consistency(const struct configuration *configuration,
			 const struct inventory *inventory)
{
	const struct entry *sampled = NULL;
	struct intern seen = { 0 };
	struct error error;
	size_t faults = 0;

	vec_foreach(entry, &configuration->entries) {
		size_t known = intern_count(&seen);

		if (intern_text(&seen, counter_spelling_key(entry->counter).text) < known) {
			error_set(&error, "%s %s is used twice",
				  catalogue_set_of_slot(&inventory->catalogue, entry->counter, NULL)
					  ? "the slot"
					  : "the counter",
				  entry->counter);
			faults += report(entry, &error);
		}
		if (entry->count && sampled) {
			error_set(
				&error,
				"%s has a count and so does %s, but only one counter can be sampled",
				entry->counter, sampled->counter);
			faults += report(entry, &error);
		}
		sampled = entry->count ? entry : sampled;
	}
	intern_free(&seen);
	return faults;
}

static int check_slot(struct inventory *inventory, const struct entry *entry,
		      const struct counter_set *set, int slot, struct error *error)
{
	if (slot >= set->slots && !entry->metrics &&
	    !target_has(&inventory->target, entry->counter))
		return fail(error, "unknown counter %s: %s has %d slots", entry->counter,
			    set->device, set->slots);
	if (entry->code == NO_EVENT_CODE)
		return fail(error, "%s needs an event attribute", entry->counter);
	if (catalogue_find(&inventory->catalogue, entry->counter, entry->code))
		return 0;

	/* SET:CODE names an undescribed event so, to show that it was meant. */
	if (entry->name &&
	    text_equal(entry->name,
		       catalogue_raw_event(&inventory->catalogue, set, entry->code)->style.name))
		return 0;
	error_set(error, "unknown event 0x%02" PRIx64 " for %s", entry->code, entry->counter);
	return fail_remedy(error, "if it is the core's own, name a file that describes it with -E");
}

static int check_entry(struct inventory *inventory, const struct entry *entry, struct error *error)
{
	const struct catalogue_event *event =
		catalogue_find(&inventory->catalogue, entry->counter, entry->code);
	int slot;
	const struct counter_set *set =
		catalogue_set_of_slot(&inventory->catalogue, entry->counter, &slot);

	if (event && entry->count && !event->can_sample)
		return fail(error, "%s has a count, but does not support event-based sampling",
			    entry->counter);
	if (catalogue_is_slot(&inventory->catalogue, entry->counter))
		return check_slot(inventory, entry, set, slot, error);
	if (event || target_has(&inventory->target, entry->counter) ||
	    catalogue_add_tracepoint(&inventory->catalogue, entry->counter))
		return 0;
	vec_foreach(countable, &inventory->countables)
		if (countable->counter && counter_names_match(countable->counter, entry->counter))
			return 0;
	error_set(error, "unknown counter %s", entry->counter);
	return fail_remedy(
		error,
		"name the board with --target, or a file that describes the counter with -E");
}

static bool is_skipped(const struct inventory *inventory, const struct entry *entry)
{
	const struct catalogue_event *event =
		catalogue_find(&inventory->catalogue, entry->counter, NO_EVENT_CODE);

	return !inventory->is_default_target && !entry_takes_turns(entry, inventory) &&
	       !target_has(&inventory->target, entry->counter) &&
	       (!event || target_lacks(&inventory->target, event));
}

static const char *ruled_out(const struct inventory *inventory, const struct entry *entry)
{
	const struct catalogue_event *event =
		catalogue_find(&inventory->catalogue, entry->counter, entry->code);
	struct machine *machine = inventory->target.machine;

	if (!machine || !event)
		return NULL;
	if (event->tracepoint && is_tracepoint_name(event->counter) &&
	    machine_lacks_tracepoint(machine, event->tracepoint))
		return "this kernel has no such tracepoint";
	return event->set && event->mnemonic ? machine_rules_out(machine, event->set, event->code)
					     : NULL;
}

size_t check_configuration(const struct configuration *configuration, struct inventory *inventory)
{
	size_t faults = check_consistency(configuration, inventory);
	struct error error;
	const char *reason;

	vec_foreach(entry, &configuration->entries) {
		if (check_entry(inventory, entry, &error) < 0)
			faults += report(entry, &error);
		else if (is_skipped(inventory, entry))
			cli_warn("the target lacks %s, which will be skipped", entry->counter);
		else if ((reason = ruled_out(inventory, entry)))
			cli_warn("%s will be skipped here: %s", entry->counter, reason);
	}
	return faults;
}
