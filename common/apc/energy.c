#include "apc/energy.h"

#include "apc/protocol.h"
#include "util/text.h"

/* Of caiman's protocol. Arm promises that every later Streamline accepts it. */
#define CAIMAN_VERSION "240"

#define RATE_MAX    10000000
#define SOURCES_MAX 1024

static const char *const field_names[ENERGY_FIELDS] = { "Power", "Voltage", "Current" };

const char *energy_field_name(enum energy_field field)
{
	return field_names[field];
}

void energy_layout_for(struct energy_layout *layout, const struct energy_settings *settings)
{
	*layout = (struct energy_layout){ .rate = ENERGY_RATE,
					  .sources = 0,
					  .value_size = ENERGY_VALUE_SIZE };
	for (int channel = 0; channel < ENERGY_CHANNELS_MAX; channel++)
		for (int field = 0; settings->milliohms[channel] && field < ENERGY_FIELDS; field++)
			layout->columns[layout->count++] =
				(struct energy_column){ .source = layout->sources++,
							.channel = channel,
							.field = field,
							.milliohms = settings->milliohms[channel] };
}

static xmlNode *layout_to_xml(const struct energy_layout *layout, const char *target_name)
{
	xmlNode *root = xml_new("captured");
	xmlNode *target = xml_add(root, "target"), *counters = xml_add(root, "counters");

	xml_set(root, "version", CAIMAN_VERSION);
	xml_set(target, "name", target_name);
	xml_setf(target, "sample_rate", "%d", layout->rate);
	xml_setf(target, "sources", "%d", layout->sources);
	xml_setf(target, "size", "%d", layout->value_size);
	for (size_t i = 0; i < layout->count; i++) {
		const struct energy_column *column = &layout->columns[i];
		xmlNode *counter = xml_add(counters, "counter");

		xml_setf(counter, "source", "%d", column->source);
		xml_setf(counter, "channel", "%d", column->channel);
		xml_set(counter, "type", field_names[column->field]);
		xml_setf(counter, "resistance", "%" PRId32, column->milliohms);
	}
	return root;
}

int energy_create(const struct apc_output *capture, const struct energy_layout *layout,
		  const char *meter, struct error *error)
{
	struct apc_output folder;
	int fd = -1;

	if (apc_output_subdirectory(capture, APC_ENERGY_FOLDER, &folder, error) < 0)
		return -1;
	if (apc_output_write_xml(&folder, APC_CAPTURED_FILE, layout_to_xml(layout, meter), error) ==
	    0)
		fd = apc_output_open(&folder, APC_DATA_FILE, error);
	apc_output_close(&folder);
	return fd;
}

static int get_required(const xmlNode *element, const char *name, int least, int most, int *value,
			struct error *error)
{
	int64_t found = INT64_MIN;

	if (xml_get_integer(element, name, least, most, &found, error) < 0)
		return -1;
	if (found == INT64_MIN) {
		error_set(error, "<%s> has no %s", element->name, name);
		return xml_fail_at(element, error);
	}
	*value = (int)found;
	return 0;
}

static int read_target(struct energy_layout *layout, const xmlNode *target, struct error *error)
{
	if (get_required(target, "sample_rate", 1, RATE_MAX, &layout->rate, error) < 0 ||
	    get_required(target, "sources", 1, SOURCES_MAX, &layout->sources, error) < 0 ||
	    get_required(target, "size", 1, ENERGY_VALUE_SIZE, &layout->value_size, error) < 0)
		return -1;
	if (layout->value_size != 3)
		return 0;
	error_set(error, "size must be 1, 2 or 4");
	return xml_fail_at(target, error);
}

static bool is_repeated(const struct energy_layout *layout, const struct energy_column *column)
{
	for (const struct energy_column *other = layout->columns;
	     other < layout->columns + layout->count; other++)
		if (other->source == column->source ||
		    (other->channel == column->channel && other->field == column->field))
			return true;
	return false;
}

static int read_column(struct energy_layout *layout, const xmlNode *counter, struct error *error)
{
	const char *type = xml_get(counter, "type");
	int field = text_choose(type ? type : "", field_names, ENERGY_FIELDS);
	struct energy_column column = { .field = MAX(field, 0) };

	if (get_required(counter, "source", 0, layout->sources - 1, &column.source, error) < 0 ||
	    get_required(counter, "channel", 0, ENERGY_CHANNELS_MAX - 1, &column.channel, error) <
		    0)
		return -1;
	if (field < 0 || is_repeated(layout, &column)) {
		error_set(error, field < 0
					 ? "type must be Power, Voltage or Current"
					 : "this source, or this channel's type, is listed twice");
		return xml_fail_at(counter, error);
	}
	layout->columns[layout->count++] = column;
	return 0;
}

static int read_layout(struct energy_layout *layout, xmlNode *root, struct error *error)
{
	xml_foreach(child, root)
		if (xml_is(child, "target") && read_target(layout, child, error) < 0)
			return -1;
	xml_foreach(child, root)
		xml_foreach(counter, child)
			if (layout->rate && xml_is(counter, "counter") &&
			    read_column(layout, counter, error) < 0)
				return -1;
	if (layout->count)
		return 0;
	error_set(error, "it needs a <target> and at least one <counter>");
	return xml_fail_at(root, error);
}

int energy_layout_load(struct energy_layout *layout, const char *path, struct error *error)
{
	xmlNode *root = xml_load_as(path, "captured", error);

	*layout = (struct energy_layout){ 0 };

	int result = root ? read_layout(layout, root, error) : -1;

	xml_free(root);
	return result;
}
