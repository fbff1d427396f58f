/* A catalogue as one target offers it, and the names by which users choose from it. */
#pragma once

#include "catalogue/target.h"

/* What -e, -E and --target asked for. With no target, it is this machine. */
struct menu_options {
	string_list replacements, additions, targets;
	bool ignore_driver; /* probe this machine even where gator's kernel module is loaded */
};

enum { OPTION_TARGET = 1024 };

#define MENU_LETTERS "e:E:"
#define MENU_FILE_OPTIONS                                         \
	{ "events-xml", required_argument, NULL, 'e' },           \
	{                                                         \
		"append-events-xml", required_argument, NULL, 'E' \
	}
#define MENU_OPTIONS                                             \
	MENU_FILE_OPTIONS,                                       \
	{                                                        \
		"target", required_argument, NULL, OPTION_TARGET \
	}
#define MENU_FILE_USAGE                                                                   \
	"  -e, --events-xml PATH      replace the built-in catalogue with a file, or a\n" \
	"                             directory of events-*.xml\n"                        \
	"  -E, --append-events-xml PATH  extend the catalogue\n"
#define MENU_USAGE                                                                   \
	"      --target TARGET        a device such as Cortex-A9, a saved list of\n" \
	"                             counters, a counters.xml or a capture; the\n"  \
	"                             default is this machine\n" MENU_FILE_USAGE

/* Takes the option if it is one of the three. */
void menu_take_option(struct menu_options *options, int option, const char *value);
void menu_options_free(struct menu_options *options);

struct offer {
	const struct catalogue_event *event;
	const char *counter; /* with ${cluster} filled in; NULL if it needs a slot */
	const char *device;  /* the set's or the cluster's name; "" for the rest */
};

typedef VEC(struct offer) offer_list;

struct menu {
	struct catalogue catalogue;
	struct target target;
	VEC(const struct counter_set *) clusters; /* the target's */
	offer_list offers;                        /* whether or not the target has them */
	bool is_default_target;
};

int menu_open(struct menu *menu, const struct menu_options *options, struct error *error);
void menu_close(struct menu *menu);

static inline const char *offer_name(const struct offer *offer)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no counter means a set */
	return offer->counter ? offer->counter : offer->event->set->name;
}

/* spec.c */

struct choice {
	offer_list offers;   /* one for each device */
	int slot;            /* that the SPEC names, or -1 */
	const char *lacking; /* if not NULL, why the target has none of them */
};

/* Fails for a SPEC that is unknown or ambiguous. */
int menu_choose(struct menu *menu, const char *spec, struct choice *choice, struct error *error);

/* "Title:Name" as it is easiest to type. To be freed. */
char *event_spec(const struct catalogue_event *event);
