/* Finds the hwmon, thermal and powercap sensors, as counters that are polled from their files. */
#include "machine/probe.h"
#include "machine/sysfs.h"
#include "util/text.h"

struct sensor_kind {
	const char *files, *title, *units;
	double multiplier;
	bool counts_up;
};

static const struct sensor_kind hwmon_kinds[] = {
	{ .files = "temp[0-9]*_input", .title = "Temperature", .units = "°C", .multiplier = 1e-3 },
	{ .files = "in[0-9]*_input", .title = "Voltage", .units = "V", .multiplier = 1e-3 },
	{ .files = "curr[0-9]*_input", .title = "Current", .units = "A", .multiplier = 1e-3 },
	{ .files = "power[0-9]*_input", .title = "Power", .units = "W", .multiplier = 1e-6 },
	{ .files = "power[0-9]*_average",
	  .title = "Average Power",
	  .units = "W",
	  .multiplier = 1e-6 },
	{ .files = "energy[0-9]*_input",
	  .title = "Energy",
	  .units = "J",
	  .multiplier = 1e-6,
	  .counts_up = true },
	{ .files = "fan[0-9]*_input", .title = "Fan", .units = "rpm", .multiplier = 1 },
};

static const struct sensor_kind thermal_zone = { .files = "thermal/thermal_zone*/temp",
						 .title = "Temperature",
						 .units = "°C",
						 .multiplier = 1e-3 };
static const struct sensor_kind powercap_zone = { .files = "powercap/*/energy_uj",
						  .title = "Energy",
						  .units = "J",
						  .multiplier = 1e-6,
						  .counts_up = true };

/* The text of a file beside `path`, or `fallback`. */
static const char *read_beside(struct pool *pool, const char *path, const char *file,
			       const char *fallback)
{
	struct buffer scratch = { 0 };
	const char *text = pool_strdup(
		pool, machine_read(&scratch, "%.*s%s", (int)(path_base(path) - path), path, file));

	buffer_free(&scratch);
	return text && *text ? text : fallback;
}

static bool is_taken(const struct catalogue *catalogue, const char *counter, const char *title,
		     const char *name)
{
	vec_foreach(event, &catalogue->events)
		if ((*event)->is_sensor && text_equal((*event)->style.title, title) &&
		    text_equal((*event)->style.name, name))
			return true;
	return catalogue_find(catalogue, counter, NO_EVENT_CODE);
}

/* Names come from the chip and not from its number in sysfs, which can change at each boot. */
static void add_sensor(struct catalogue *catalogue, const struct sensor_kind *kind,
		       const char *path, const char *counter, const char *name)
{
	struct pool *pool = &catalogue->pool;
	struct catalogue_event event = { .counter = counter,
					 .code = NO_EVENT_CODE,
					 .style = style_plain(kind->title, name),
					 .file = path,
					 .path = path,
					 .is_sensor = true };

	for (int copy = 2; is_taken(catalogue, event.counter, kind->title, event.style.name);
	     copy++) {
		event.counter = pool_printf(pool, "%s_%d", counter, copy);
		event.style.name = pool_printf(pool, "%s %d", name, copy);
	}
	event.style.units = kind->units;
	event.style.multiplier = kind->multiplier;
	event.style.class = kind->counts_up ? CLASS_DELTA : CLASS_ABSOLUTE;
	event.style.display = kind->counts_up ? DISPLAY_ACCUMULATE : DISPLAY_AVERAGE;
	if (!kind->counts_up)
		event.style.chart = CHART_LINE | CHART_OVERLAY | CHART_AVERAGE_SELECTION;
	event.style.description = "A sensor on the board, read every 100 ms";
	event.wraps_at = strtoll(read_beside(pool, path, "max_energy_range_uj", "0"), NULL, 10);
	catalogue_add(catalogue, &event);
}

static void add_hwmon_sensor(struct catalogue *catalogue, const struct sensor_kind *kind,
			     const char *path)
{
	struct pool *pool = &catalogue->pool;
	const char *file = path_base(path), *chip = read_beside(pool, path, "name", "chip");
	const char *channel = pool_copy(pool, file, strcspn(file, "_"));
	const char *label =
		read_beside(pool, path, pool_printf(pool, "%s_label", channel), channel);

	add_sensor(catalogue, kind, path,
		   pool_printf(pool, "hwmon_%s_%s", chip,
			       text_ends_with(file, "_input") ? channel : file),
		   pool_printf(pool, "%s %s", chip, label));
}

static void add_zones(struct catalogue *catalogue, const struct sensor_kind *kind,
		      const char *prefix, const char *name_file)
{
	struct pool *pool = &catalogue->pool;
	string_list paths = { 0 };

	machine_glob(&paths, pool, "/sys/class/%s", kind->files);
	vec_foreach(path, &paths) {
		const char *name = read_beside(pool, *path, name_file, "zone");

		add_sensor(catalogue, kind, *path, pool_printf(pool, "%s_%s", prefix, name), name);
	}
	vec_free(&paths);
}

void machine_find_sensors(struct catalogue *catalogue)
{
	array_foreach(kind, hwmon_kinds) {
		string_list paths = { 0 };

		machine_glob(&paths, &catalogue->pool, "/sys/class/hwmon/hwmon*/%s", kind->files);
		vec_foreach(path, &paths)
			add_hwmon_sensor(catalogue, kind, *path);
		vec_free(&paths);
	}
	add_zones(catalogue, &thermal_zone, "thermal", "type");
	add_zones(catalogue, &powercap_zone, "powercap", "name");
}
