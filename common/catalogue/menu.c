#include "catalogue/menu.h"

#include "apc/protocol.h"
#include "machine/probe.h"
#include "util/text.h"

#include <unistd.h>

void menu_take_option(struct menu_options *options, int option, const char *value)
{
	if (option == 'e')
		vec_push(&options->replacements, value);
	else if (option == 'E')
		vec_push(&options->additions, value);
	else if (option == OPTION_TARGET)
		vec_push(&options->targets, value);
}

void menu_options_free(struct menu_options *options)
{
	vec_free(&options->replacements);
	vec_free(&options->additions);
	vec_free(&options->targets);
}

static int load_all(struct catalogue *catalogue, const string_list *paths, struct error *error)
{
	vec_foreach(path, paths)
		if (catalogue_load(catalogue, *path, error) < 0)
			return -1;
	return 0;
}

/* Our own captures describe only what they recorded, so theirs extends the built-in catalogue. */
static void find_targets_files(const string_list *targets, string_list *whole, string_list *partial,
			       struct pool *pool)
{
	vec_foreach(target, targets) {
		const char *events = pool_printf(pool, "%s/" APC_EVENTS_FILE, *target);
		bool is_ours = access(pool_printf(pool, "%s/" APC_SIDE_FILE, *target), F_OK) == 0;

		if (access(events, F_OK) == 0)
			vec_push(is_ours ? partial : whole, events);
	}
}

static int load_catalogue(struct catalogue *catalogue, const struct menu_options *options,
			  struct error *error)
{
	string_list whole = { 0 }, partial = { 0 };

	if (!options->replacements.count)
		find_targets_files(&options->targets, &whole, &partial, &catalogue->pool);
	const string_list *replacements = whole.count ? &whole : &options->replacements;
	int result = load_all(catalogue, &partial, error);

	if (replacements->count)
		catalogue->builtin = xzalloc(1, sizeof(*catalogue->builtin));
	catalogue_load_builtin(catalogue->builtin ? catalogue->builtin : catalogue);
	if (result < 0 || load_all(catalogue, replacements, error) < 0 ||
	    load_all(catalogue, &options->additions, error) < 0)
		result = -1;
	vec_free(&whole);
	vec_free(&partial);
	return result;
}

static int load_target(struct menu *menu, const struct menu_options *options, struct error *error)
{
	menu->is_default_target = !options->targets.count;
	if (menu->is_default_target &&
	    (options->ignore_driver || !target_add_driver(&menu->target)))
		menu->target.machine = machine_probe(&menu->catalogue);
	vec_foreach(description, &options->targets)
		if (target_add(&menu->target, &menu->catalogue, *description, error) < 0)
			return -1;
	vec_foreach(set, &menu->catalogue.sets)
		if ((*set)->is_cpu && target_slots(&menu->target, *set))
			vec_push(&menu->clusters, *set);
	return 0;
}

/* Arm's merged events.xml has such counters spelled out, and their device is in their name. */
static const char *device_of(struct menu *menu, const struct catalogue_event *event)
{
	if (event->set || !event->counter)
		return event->set ? event->set->name : "";
	bool is_clusters_own = !text_equal(counter_name_key(event->counter).text,
					   counter_spelling_key(event->counter).text);

	return is_clusters_own ? pool_copy(&menu->catalogue.pool, event->counter,
					   strrchr(event->counter, '_') - event->counter)
			       : "";
}

static void add_offers(struct menu *menu, const struct catalogue_event *event)
{
	struct pool *pool = &menu->catalogue.pool;

	if (!event->counter || !strstr(event->counter, CLUSTER_MACRO)) {
		vec_push(&menu->offers, (struct offer){ .event = event,
							.counter = event->counter,
							.device = device_of(menu, event) });
		return;
	}
	vec_foreach(set, &menu->clusters)
		vec_push(&menu->offers, (struct offer){ .event = event,
							.counter = counter_for_cluster(
								event->counter, (*set)->name, pool),
							.device = (*set)->name });

	/* That is what gatord calls a core that it does not know. */
	if (!menu->clusters.count)
		vec_push(&menu->offers, (struct offer){ .event = event,
							.counter = counter_for_cluster(
								event->counter, "Other", pool),
							.device = "" });
}

int menu_open(struct menu *menu, const struct menu_options *options, struct error *error)
{
	*menu = (struct menu){ 0 };
	if (load_catalogue(&menu->catalogue, options, error) < 0 ||
	    load_target(menu, options, error) < 0) {
		menu_close(menu);
		return -1;
	}
	vec_foreach(event, &menu->catalogue.events)
		if (!(*event)->replaced)
			add_offers(menu, *event);
	return 0;
}

void menu_close(struct menu *menu)
{
	vec_free(&menu->offers);
	vec_free(&menu->clusters);
	target_free(&menu->target);
	catalogue_free(&menu->catalogue);
	*menu = (struct menu){ 0 };
}
