#include "capture/settings.h"

#include "util/number.h"
#include "util/text.h"

static const char *const buffer_names[] = { "streaming", "small", "normal", "large" };
static const char *const energy_names[] = { "none", "energy_probe", "ni-daq" };
static const char *const rate_names[] = { "none", "low", "normal", "high" };
static const int rates[] = { 0, 100, 1000, 10000 };

void settings_init(struct settings *settings)
{
	*settings = (struct settings){
		.title = "capture",
		.sample_rate = 1000,
		.call_stacks = true,
		.parse_debug_info = true,
		.stop_on_exit = true,
	};
}

void settings_free(struct settings *settings)
{
	vec_free(&settings->images);
	pool_free(&settings->pool);
}

/* Each parser returns NULL, or what the value should have been. */

static const char *set_text(void *field, const char *value)
{
	*(const char **)field = value;
	return NULL;
}

static const char *set_boolean(void *field, const char *value)
{
	return parse_boolean(value, field) ? NULL : "yes or no";
}

static const char *set_duration(void *field, const char *value)
{
	return parse_duration(value, field) ? NULL : "a time such as 6, 0.5 or 1:05";
}

static const char *set_sample_rate(void *field, const char *value)
{
	int named = text_choose(value, rate_names, ARRAY_SIZE(rate_names));
	int64_t hertz;

	if (named >= 0)
		hertz = rates[named];
	else if (!parse_integer(value, 0, SAMPLE_RATE_MAX, &hertz))
		return "none, low, normal, high, or hertz up to 100000";
	*(int *)field = (int)hertz;
	return NULL;
}

static const char *set_buffer_mode(void *field, const char *value)
{
	int mode = text_equal_nocase(value, "medium")
			   ? BUFFER_MEDIUM
			   : text_choose(value, buffer_names, ARRAY_SIZE(buffer_names));

	if (mode < 0)
		return "streaming, small, medium or large";
	*(enum buffer_mode *)field = mode;
	return NULL;
}

/* Streamline has several grades above normal; all of them mean high here. */
static const char *set_resolution(void *field, const char *value)
{
	bool high = strcasestr(value, "high");

	if (!high && !text_equal_nocase(value, "normal") && !text_equal_nocase(value, "summary"))
		return "normal or high";
	*(bool *)field = high;
	return NULL;
}

static const char *set_energy_type(void *field, const char *value)
{
	int type = text_equal_nocase(value, "nidaq")
			   ? ENERGY_DAQ
			   : text_choose(value, energy_names, ARRAY_SIZE(energy_names));

	if (type < 0)
		return "none, energy_probe or ni-daq";
	*(enum energy_type *)field = type;
	return NULL;
}

#define ATTRIBUTE(in_element, attribute, member, setter)                    \
	{                                                                   \
		.element = (in_element), .name = (attribute),               \
		.field = offsetof(struct settings, member), .set = (setter) \
	}

static const struct attribute {
	const char *element, *name;
	size_t field;
	const char *(*set)(void *field, const char *value);
} attributes[] = {
	ATTRIBUTE("session", "title", title, set_text),
	ATTRIBUTE("session", "target_path", target_path, set_text),
	ATTRIBUTE("session", "output_path", output_path, set_text),
	ATTRIBUTE("session", "capture_command", command, set_text),
	ATTRIBUTE("session", "capture_working_dir", working_directory, set_text),
	ATTRIBUTE("session", "duration", duration_ns, set_duration),
	ATTRIBUTE("session", "sample_rate", sample_rate, set_sample_rate),
	ATTRIBUTE("session", "buffer_mode", buffer_mode, set_buffer_mode),
	ATTRIBUTE("session", "call_stack_unwinding", call_stacks, set_boolean),
	ATTRIBUTE("session", "parse_debug_info", parse_debug_info, set_boolean),
	ATTRIBUTE("session", "high_resolution", high_resolution, set_boolean),
	ATTRIBUTE("session", "resolution_mode", high_resolution, set_resolution),
	ATTRIBUTE("session", "exclude_kernel_events", exclude_kernel, set_boolean),
	ATTRIBUTE("session", "stop_gator", stop_on_exit, set_boolean),
	ATTRIBUTE("energy_capture", "type", energy.type, set_energy_type),
	ATTRIBUTE("energy_capture", "device", energy.device, set_text),
	ATTRIBUTE("energy_capture", "command_path", energy.command_path, set_text),
};

int settings_set(struct settings *settings, const char *name, const char *value,
		 struct error *error)
{
	array_foreach(attribute, attributes) {
		if (!text_equal(attribute->name, name))
			continue;
		const char *expected = attribute->set((char *)settings + attribute->field,
						      pool_strdup(&settings->pool, value));

		if (expected)
			return fail(error, "'%s' is not %s", value, expected);
	}
	return 0;
}

static int read_attributes(struct settings *settings, const xmlNode *element, struct error *error)
{
	array_foreach(attribute, attributes) {
		const char *value = xml_get(element, attribute->name);

		if (!xml_is(element, attribute->element) || !value || !*value)
			continue;
		if (settings_set(settings, attribute->name, value, error) < 0) {
			error_set_place(error, "%s", attribute->name);
			error_set_remedy(error,
					 "gator-session(5) lists the attributes and their values");
			return xml_fail_at(element, error);
		}
	}
	return 0;
}

/* The protocol has only whole seconds. Rounding down could give 0, which means no limit. */
static int64_t protocol_seconds(int64_t ns)
{
	return ns / NS_PER_SEC + (ns % NS_PER_SEC > 0);
}

/* And it has only the named rates. This finds the nearest by ratio, and none only for 0. */
static size_t protocol_rate(int hertz)
{
	size_t i = 0;

	while (i + 1 < ARRAY_SIZE(rates) &&
	       (int64_t)hertz * hertz > (int64_t)rates[i] * rates[i + 1])
		i++;
	return i;
}

/* An exact value gives way once someone has changed the rounded one that it was stored with. */
static void read_exact(struct settings *settings, const xmlNode *session)
{
	const char *duration = xml_get(session, "exact_duration");
	const char *rate = xml_get(session, "exact_sample_rate");
	int64_t ns, hertz;

	if (duration && parse_duration(duration, &ns) && settings->duration_ns % NS_PER_SEC == 0 &&
	    protocol_seconds(ns) == settings->duration_ns / NS_PER_SEC)
		settings->duration_ns = ns;
	if (rate && parse_integer(rate, 0, SAMPLE_RATE_MAX, &hertz) &&
	    rates[protocol_rate((int)hertz)] == settings->sample_rate)
		settings->sample_rate = (int)hertz;
}

static int read_image(struct settings *settings, const xmlNode *image, struct error *error)
{
	const char *path = xml_get(image, "path");
	bool enabled = true;

	if (xml_get_boolean(image, "enabled", &enabled, error) < 0)
		return -1;
	if (enabled && path && *path)
		vec_push(&settings->images, pool_strdup(&settings->pool, path));
	return 0;
}

static int read_channel(struct settings *settings, const xmlNode *channel, struct error *error)
{
	static const char *const fields[] = { "power", "voltage", "current" };
	int64_t id = 0, milliohms = 0;
	bool stated = false, wanted = false;

	array_foreach(field, fields) {
		bool on = false;

		if (xml_get_boolean(channel, *field, &on, error) < 0)
			return -1;
		stated |= xml_get(channel, *field) != NULL;
		wanted |= on;
	}
	if (stated && !wanted)
		return 0;
	if (xml_get_integer(channel, "id", 0, ENERGY_CHANNELS_MAX - 1, &id, error) < 0 ||
	    xml_get_integer(channel, "resistance", 0, INT32_MAX, &milliohms, error) < 0)
		return -1;
	settings->energy.milliohms[id] = (int32_t)milliohms;
	return 0;
}

static int read_element(struct settings *settings, xmlNode *element, struct error *error)
{
	if (xml_is(element, "image"))
		return read_image(settings, element, error);
	if (xml_is(element, "channel"))
		return read_channel(settings, element, error);
	if (!xml_is(element, "session") && !xml_is(element, "energy_capture"))
		return 0;
	if (read_attributes(settings, element, error) < 0)
		return -1;
	xml_foreach(child, element)
		if (read_element(settings, child, error) < 0)
			return -1;
	return 0;
}

int settings_load(struct settings *settings, const char *path, struct error *error)
{
	xmlNode *root = xml_load_as(path, "session", error);
	int result = root ? read_element(settings, root, error) : -1;

	if (result == 0)
		read_exact(settings, root);
	xml_free(root);
	return result;
}

static void add_energy(xmlNode *root, const struct energy_settings *energy)
{
	xmlNode *element = xml_add(root, "energy_capture");

	xml_set(element, "version", "1");
	xml_set(element, "type", energy_names[energy->type]);
	xml_set(element, "device", energy->device);
	xml_set(element, "command_path", energy->command_path);
	for (int id = 0; id < ENERGY_CHANNELS_MAX; id++) {
		if (!energy->milliohms[id])
			continue;
		xmlNode *channel = xml_add(element, "channel");

		xml_setf(channel, "id", "%d", id);
		xml_setf(channel, "resistance", "%" PRId32, energy->milliohms[id]);
		xml_set_boolean(channel, "power", true);
		xml_set_boolean(channel, "voltage", true);
		xml_set_boolean(channel, "current", true);
	}
}

static void set_duration_and_rate(xmlNode *root, const struct settings *settings)
{
	size_t rate = protocol_rate(settings->sample_rate);

	xml_setf(root, "duration", "%" PRId64, protocol_seconds(settings->duration_ns));
	if (settings->duration_ns % NS_PER_SEC)
		xml_set(root, "exact_duration", format_seconds(settings->duration_ns).text);
	xml_set(root, "sample_rate", rate_names[rate]);
	if (rates[rate] != settings->sample_rate)
		xml_setf(root, "exact_sample_rate", "%d", settings->sample_rate);
}

xmlNode *settings_to_xml(const struct settings *settings)
{
	xmlNode *root = xml_new("session");

	xml_set(root, "version", "1");
	xml_set(root, "title", settings->title);
	xml_set(root, "target_path", settings->target_path);
	set_duration_and_rate(root, settings);
	xml_set(root, "buffer_mode", buffer_names[settings->buffer_mode]);
	xml_set_boolean(root, "call_stack_unwinding", settings->call_stacks);
	xml_set_boolean(root, "parse_debug_info", settings->parse_debug_info);
	xml_set_boolean(root, "high_resolution", settings->high_resolution);
	xml_set_boolean(root, "exclude_kernel_events", settings->exclude_kernel);
	xml_set(root, "capture_command", settings->command);
	xml_set(root, "capture_working_dir", settings->working_directory);
	xml_set_boolean(root, "stop_gator", settings->stop_on_exit);
	vec_foreach(path, &settings->images) {
		xmlNode *image = xml_add(root, "image");

		xml_set(image, "path", *path);
		xml_set_boolean(image, "enabled", true);
	}
	if (settings->energy.type != ENERGY_NONE)
		add_energy(root, &settings->energy);
	return root;
}

size_t settings_buffer_size(const struct settings *settings)
{
	static const size_t sizes[] = { 0, MIB, 4 * MIB, 16 * MIB };

	return sizes[settings->buffer_mode];
}

const char *settings_buffer_name(const struct settings *settings)
{
	return settings->buffer_mode == BUFFER_MEDIUM ? "medium"
						      : buffer_names[settings->buffer_mode];
}
