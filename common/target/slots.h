/* The one slot allocator: gives the events that a user asks for their counters in a configuration.
 */
#pragma once

#include "catalogue/configuration.h"
#include "target/inventory.h"

/* The entry that already counts it, or NULL. */
struct entry *configuration_find(const struct configuration *configuration,
				 const struct inventory *inventory,
				 const struct countable *countable);

/*
 * Gives the match a counter on each of its devices, unless it has one; on failure, on none.
 * If the target lacks it, every slot in the catalogue may be used, and a device that is full is
 * left out and added to `full`, which may be NULL.
 */
int configuration_add(struct configuration *configuration, const struct inventory *inventory,
		      const struct spec_match *match, string_list *full, struct error *error);

/* Adds those of the usual counters that the target has and that fit. */
void configuration_add_defaults(struct configuration *configuration, struct inventory *inventory);
