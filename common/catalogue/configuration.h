/* configuration.xml, and the allocator of its slots. See gator-configuration(5). */
#pragma once

#include "catalogue/menu.h"

struct entry {
	const char *counter;
	int64_t code;             /* or NO_EVENT_CODE */
	int64_t count;            /* the sampling period, or 0 */
	const char *title, *name; /* NULL if absent */
	const xmlNode *element;   /* where it was read, or NULL */
};

struct configuration {
	VEC(struct entry) entries;
	xmlNode *document; /* holds the strings of what was read */
	struct pool pool;
};

int configuration_load(struct configuration *configuration, const char *path, struct error *error);
void configuration_format(const struct configuration *configuration, struct buffer *out);
void configuration_free(struct configuration *configuration);

/* allocate.c */

struct entry *configuration_find(const struct configuration *configuration, const struct menu *menu,
				 const struct offer *offer);

/*
 * Gives the choice a counter on each of its devices, unless it has one; on failure, on none.
 * If the target lacks it, every slot in the catalogue may be used, and a device that is full is
 * left out and added to `full`, which may be NULL.
 */
int configuration_add(struct configuration *configuration, const struct menu *menu,
		      const struct choice *choice, string_list *full, struct error *error);

/* Adds those of the usual counters that the target has and that fit. */
void configuration_add_defaults(struct configuration *configuration, struct menu *menu);
