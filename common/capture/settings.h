/*
 * What a recording was asked to do, by session.xml or by options; the facts say what came of it.
 * Strings live in its pool, or outlive it. See gator-session(5).
 */
#pragma once

#include "util/vec.h"
#include "xml/xml.h"

#define SAMPLE_RATE_MAX     100000
#define ENERGY_CHANNELS_MAX 40

enum buffer_mode { BUFFER_STREAMING, BUFFER_SMALL, BUFFER_MEDIUM, BUFFER_LARGE };
enum energy_type { ENERGY_NONE, ENERGY_PROBE, ENERGY_DAQ };

struct energy_settings {
	enum energy_type type;
	const char *device, *command_path;      /* NULL: find it */
	int32_t milliohms[ENERGY_CHANNELS_MAX]; /* 0 for a channel that is off */
};

struct settings {
	const char *title;
	const char *target_path, *output_path; /* NULL if absent */
	const char *command, *working_directory;
	int64_t duration_ns; /* 0: until stopped */
	int sample_rate;     /* in hertz; 0 for none */
	enum buffer_mode buffer_mode;
	bool call_stacks, parse_debug_info, high_resolution, exclude_kernel, stop_on_exit;
	string_list images;
	struct energy_settings energy;
	struct pool pool;
};

void settings_init(struct settings *settings);
void settings_free(struct settings *settings);

/* Sets one attribute from its text, whether that came from a file or from an option. */
int settings_set(struct settings *settings, const char *attribute, const char *value,
		 struct error *error);

int settings_load(struct settings *settings, const char *path, struct error *error);
xmlNode *settings_to_xml(const struct settings *settings);

/* How much a store-and-forward capture holds; 0 when streaming. */
size_t settings_buffer_size(const struct settings *settings);
const char *settings_buffer_name(const struct settings *settings);
