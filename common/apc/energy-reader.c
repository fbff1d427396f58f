#include "apc/energy-reader.h"

#include "apc/energy.h"
#include "apc/protocol.h"
#include "util/file.h"
#include "util/text.h"

#include <endian.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define WARNINGS_MAX 10
#define ROWS_AT_ONCE 1024
#define ROW_SIZE_MAX ((off_t)ENERGY_CHANNELS_MAX * ENERGY_FIELDS * ENERGY_VALUE_SIZE)

struct energy_reader {
	struct energy_layout layout;
	int fd;
	int64_t rows;
	uint32_t first_counter;
};

static void add_counters(struct energy_reader *reader, struct capture_facts *facts)
{
	static const char *const names[ENERGY_FIELDS] = { "power", "voltage", "current" };
	static const char *const units[ENERGY_FIELDS] = { "W", "V", "A" };

	reader->first_counter = facts->counters.count;
	for (size_t i = 0; i < reader->layout.count; i++) {
		const struct energy_column *column = &reader->layout.columns[i];
		struct capture_counter counter = {
			.name = pool_printf(&facts->pool, "energy_%d_%s", column->channel,
					    names[column->field]),
			.event = NO_EVENT_CODE,
			.style = style_plain(
				energy_field_name(column->field),
				pool_printf(&facts->pool, "Channel %d", column->channel)),
			.is_machine_wide = true,
			.is_probed = true,
			.channel = column->channel,
			.field = column->field,
			.known_until = energy_row_time(&reader->layout, reader->rows),
		};

		counter.style.units = units[column->field];
		counter.style.multiplier = 1e-3;
		counter.style.class = CLASS_ABSOLUTE;
		counter.style.display = DISPLAY_AVERAGE;
		facts_add_counter(facts, &counter);
	}
}

static bool is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void pass_on_warnings(const char *path, struct doubts *doubts)
{
	struct error error;
	xmlNode *root = is_regular(path) ? xml_load_as(path, "warnings", &error) : NULL;
	int room = WARNINGS_MAX;

	xml_foreach(warning, root)
		if (xml_get(warning, "text") && room-- > 0)
			doubts_add(doubts, DOUBT_ENERGY, "caiman warned: %s",
				   xml_get(warning, "text"));
	xml_free(root);
}

/* caiman may stop in the middle of a row. */
static int count_rows(struct energy_reader *reader)
{
	struct stat status;

	if (fstat(reader->fd, &status) < 0)
		return -1;
	reader->rows = MIN(status.st_size / (off_t)energy_row_size(&reader->layout),
			   (int64_t)reader->layout.rate * INT32_MAX);
	return 0;
}

static int open_files(struct energy_reader *reader, const char *folder, struct pool *pool,
		      struct error *error)
{
	const char *description = pool_printf(pool, "%s/" APC_CAPTURED_FILE, folder);
	const char *rows = pool_printf(pool, "%s/" APC_DATA_FILE, folder);

	if (!is_regular(description))
		return fail(error, "%s is missing", description);
	if (energy_layout_load(&reader->layout, description, error) < 0)
		return -1;
	reader->fd = file_open_regular(AT_FDCWD, rows);
	if (reader->fd < 0 || count_rows(reader) < 0)
		return fail(error, "cannot read %s: %m", rows);
	return 0;
}

bool energy_has_begun(const char *path)
{
	char *rows = xasprintf("%s/" APC_ENERGY_FOLDER "/" APC_DATA_FILE, path);
	struct stat status;
	bool has_begun = stat(rows, &status) == 0 && status.st_size >= ROW_SIZE_MAX;

	free(rows);
	return has_begun;
}

int64_t energy_reader_grow(struct energy_reader *reader, struct capture_facts *facts)
{
	count_rows(reader);

	int64_t end = energy_row_time(&reader->layout, reader->rows);

	for (size_t i = 0; i < reader->layout.count; i++)
		facts->counters.items[reader->first_counter + i].known_until = end;
	return end;
}

struct energy_reader *energy_reader_open(const char *path, struct capture *capture)
{
	struct capture_facts *facts = &capture->facts;
	struct doubts *doubts = &capture->doubts;
	const char *folder = pool_printf(&facts->pool, "%s/" APC_ENERGY_FOLDER, path);
	struct energy_reader *reader;
	struct error error;

	if (access(folder, F_OK) < 0)
		return NULL;
	reader = xzalloc(1, sizeof(*reader));
	reader->fd = -1;
	pass_on_warnings(pool_printf(&facts->pool, "%s/" APC_WARNINGS_FILE, folder), doubts);
	if (open_files(reader, folder, &facts->pool, &error) < 0)
		doubts_add(doubts, DOUBT_FLAW, "energy is ignored: %s", error.cause);
	else if (!reader->rows)
		doubts_add(doubts, DOUBT_ENERGY, "the energy folder holds no readings");
	if (!reader->rows) {
		energy_reader_close(reader);
		return NULL;
	}
	if (facts->no_settings || capture->settings.energy.type == ENERGY_NONE)
		doubts_add(
			doubts, DOUBT_ENERGY,
			"energy was recorded apart, and is taken to begin when the capture does");
	add_counters(reader, facts);
	return reader;
}

void energy_reader_close(struct energy_reader *reader)
{
	if (reader)
		file_close(&reader->fd);
	free(reader);
}

static int64_t value_in(const struct energy_layout *layout, const char *row, size_t column)
{
	uint32_t value = 0;

	memcpy(&value, row + layout->columns[column].source * layout->value_size,
	       layout->value_size);
	return (int32_t)le32toh(value);
}

void energy_reader_run(const struct energy_reader *reader, int64_t from, int64_t to,
		       struct event_sink sink)
{
	const struct energy_layout *layout = &reader->layout;
	size_t row_size = energy_row_size(layout);
	int64_t first = MAX(energy_rows_before(layout, from) - 1, 0);
	int64_t rows = MIN(reader->rows, energy_rows_before(layout, to));
	int64_t last[ARRAY_SIZE(layout->columns)] = { 0 };
	char *block = xzalloc(ROWS_AT_ONCE, row_size);

	for (int64_t row = first; row < rows; row++) {
		size_t in_block = (row - first) % ROWS_AT_ONCE;
		size_t wanted = MIN(rows - row, ROWS_AT_ONCE) * row_size;
		struct event event = { .kind = EVENT_COUNTER,
				       .core = NO_CORE,
				       .tid = 0,
				       .time = energy_row_time(layout, row) };

		if (!in_block &&
		    pread(reader->fd, block, wanted, (off_t)(row * row_size)) != (ssize_t)wanted)
			break;
		for (size_t i = 0; i < layout->count; i++) {
			event.counter.index = reader->first_counter + i;
			event.counter.value = value_in(layout, block + in_block * row_size, i);
			if (row == first || event.counter.value != last[i])
				event_emit(&sink, &event);
			last[i] = event.counter.value;
		}
	}
	free(block);
}
