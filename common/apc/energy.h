/* A capture's energy/ folder, in the layout of Arm's caiman: rows of values at a fixed rate. */
#pragma once

#include "apc/output.h"
#include "capture/facts.h"
#include "capture/settings.h"

/* Rows a second, and bytes in a value. Values are thousandths of a watt, a volt or an amp. */
#define ENERGY_RATE       10000
#define ENERGY_VALUE_SIZE 4

struct energy_column {
	int source; /* its place in a row */
	int channel;
	enum energy_field field;
	int32_t milliohms;
};

struct energy_layout {
	int rate, sources, value_size;
	size_t count;
	struct energy_column columns[ENERGY_CHANNELS_MAX * ENERGY_FIELDS];
};

static inline size_t energy_row_size(const struct energy_layout *layout)
{
	return (size_t)layout->sources * layout->value_size;
}

static inline int64_t energy_row_time(const struct energy_layout *layout, int64_t row)
{
	return row / layout->rate * NS_PER_SEC + row % layout->rate * NS_PER_SEC / layout->rate;
}

/* How many rows begin before a time. */
static inline int64_t energy_rows_before(const struct energy_layout *layout, int64_t time)
{
	return time / NS_PER_SEC * layout->rate +
	       (time % NS_PER_SEC * layout->rate + NS_PER_SEC - 1) / NS_PER_SEC;
}

/* All three fields of each channel that has a resistance. */
void energy_layout_for(struct energy_layout *layout, const struct energy_settings *settings);

/* Makes and describes the folder. Returns a descriptor for the rows, which the caller closes. */
int energy_create(const struct apc_output *capture, const struct energy_layout *layout,
		  const char *meter, struct error *error);

int energy_layout_load(struct energy_layout *layout, const char *path, struct error *error);

const char *energy_field_name(enum energy_field field);
