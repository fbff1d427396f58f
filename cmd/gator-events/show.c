/* One event or counter, in full. */
#include "cli/cli.h"
#include "gator-events/actions.h"
#include "util/text.h"

#include <stdio.h>

enum {
	SPEC,
	TITLE,
	NAME,
	COUNTER,
	CODE,
	SLOTS,
	CLASS,
	DISPLAY,
	UNITS,
	PER_CORE,
	SAMPLING,
	DESCRIPTION,
	FILE_NAME,
	LACKING,
	FIELDS
};

static const struct table_column columns[FIELDS] = {
	{ .field = "spec", .heading = "Event" },
	{ .field = "title", .heading = "Title" },
	{ .field = "name", .heading = "Name" },
	{ .field = "counter", .heading = "Counter" },
	{ .field = "event", .heading = "Code" },
	{ .field = "slots", .heading = "Slots" },
	{ .field = "class", .heading = "Class" },
	{ .field = "display", .heading = "Display" },
	{ .field = "units", .heading = "Units" },
	{ .field = "per_cpu", .heading = "Per core" },
	{ .field = "sampling", .heading = "Sampling" },
	{ .field = "description", .heading = "Description" },
	{ .field = "file", .heading = "Defined in" },
	{ .field = "reason", .heading = "Unavailable" },
};

static const char *slots_of(struct menu *menu, const struct counter_set *set)
{
	uint64_t slots = target_slots(&menu->target, set);
	int count = slots ? __builtin_popcountll(slots) : set->slots;

	return pool_printf(&menu->catalogue.pool, "%d (%s%d to %s%d)", count, set->name,
			   slots ? __builtin_ctzll(slots) : 0, set->name,
			   slots ? 63 - __builtin_clzll(slots) : count - 1);
}

/* With no table, prints a paragraph of text. */
static void show_offer(struct menu *menu, struct table *table, const struct offer *offer)
{
	const struct catalogue_event *event = offer->event;
	const struct counter_style *style = &event->style;
	char *spec = *style->title ? event_spec(event) : xstrdup(offer_name(offer));
	const char *values[FIELDS] = {
		[SPEC] = spec,
		[TITLE] = style->title,
		[NAME] = style->name,
		[COUNTER] = offer_name(offer),
		[CODE] = event->code == NO_EVENT_CODE
				 ? NULL
				 : pool_printf(&menu->catalogue.pool, "0x%02" PRIx64, event->code),
		[SLOTS] = offer->counter ? NULL : slots_of(menu, event->set),
		[CLASS] = style_class_name(style),
		[DISPLAY] = style_display_name(style),
		[UNITS] = style->units,
		[PER_CORE] = style->per_cpu ? "yes" : "no",
		[SAMPLING] = event->can_sample ? "yes" : "no",
		[DESCRIPTION] = event->file ? style->description : "No events file describes it",
		[FILE_NAME] = event->file,
		[LACKING] = target_lacks(&menu->target, event),
	};

	for (int i = 0; i < FIELDS; i++) {
		if (table && (i == PER_CORE || i == SAMPLING))
			table_boolean(table, i == PER_CORE ? style->per_cpu : event->can_sample);
		else if (table)
			table_text(table, values[i]);
		else if (values[i] && *values[i])
			cli_print_line(columns[i].heading, 13, values[i]);
	}
	free(spec);
}

/* A slot or a set has no event of its own. */
static bool choose_slot(struct menu *menu, const char *name, struct choice *choice)
{
	static struct catalogue_event any = { .code = NO_EVENT_CODE };
	const struct counter_set *set = catalogue_set(&menu->catalogue, name);

	any.set = set ? set : catalogue_set_of_slot(&menu->catalogue, name, NULL);
	any.style = style_plain("", "");
	any.style.description = "Programmable: each slot counts any one of the device's events";
	vec_foreach(offer, &menu->offers) {
		if (!any.set || offer->event->set != any.set)
			continue;
		any.file = offer->event->file;
		any.can_sample = offer->event->can_sample;
		any.style.per_cpu = offer->event->style.per_cpu;
		vec_push(&choice->offers,
			 (struct offer){ .event = &any, .counter = NULL, .device = any.set->name });
		return true;
	}
	return false;
}

void show_event(struct request *request)
{
	struct menu *menu = &request->menu;
	struct choice choice = { 0 };
	struct error error;

	if (menu_choose(menu, request->operand, &choice, &error) < 0 &&
	    !choose_slot(menu, request->operand, &choice))
		cli_die(&error);
	struct table *table =
		request->format == TABLE_TEXT ? NULL : table_open(request->format, columns, FIELDS);

	vec_foreach(offer, &choice.offers) {
		if (!table && offer > choice.offers.items)
			putchar('\n');
		show_offer(menu, table, offer);
	}
	if (table)
		table_close(table);
	vec_free(&choice.offers);
}
