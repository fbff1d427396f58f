/*
 * The one slot allocator, which gives each event that a user asks for a counter in a configuration.
 * The entries that it adds borrow strings from the inventory, which must stay open while they are
 * used.
 */
#pragma once

#include "catalogue/configuration.h"
#include "target/inventory.h"

/* Returns the entry that already counts it, or NULL. Entries move when one is added. */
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
