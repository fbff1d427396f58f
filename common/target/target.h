/* What a board offers: the names of its counters, or else this machine as it is probed. */
#pragma once

#include "catalogue/catalogue.h"

struct target {
	struct machine *machine; /* NULL unless the target is this machine */
	struct intern names;     /* as the target spells them */
	struct intern keys;
	bool runs_linux; /* has the kernel's counters, though they are not among the names */
};

/* `description` is a device in the catalogue, a saved listing, a counters.xml or a capture. */
int target_add(struct target *target, const struct catalogue *catalogue, const char *description,
	       struct error *error);

/* What gator's kernel module offers. Returns false if that is not loaded. */
bool target_add_driver(struct target *target);

void target_add_name(struct target *target, const char *name);
bool target_has(const struct target *target, const char *counter);

/* Bit N is set if the target has the set's slot N. */
uint64_t target_slots(const struct target *target, const struct counter_set *set);

/* Why the target cannot count the event, or NULL if it can. */
const char *target_lacks(const struct target *target, const struct catalogue_event *event);

void target_free(struct target *target);
