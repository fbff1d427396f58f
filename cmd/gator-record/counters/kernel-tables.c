/* The counters that the kernel publishes as text: disks, network, interrupts, memory and clocks. */
#include "gator-record/recorder.h"
#include "machine/sysfs.h"
#include "util/file.h"
#include "util/text.h"

#include <unistd.h>

#define SECTOR_SIZE 512

struct polled {
	const struct request *request;
	int fd;                /* of its table, or -1 if that is opened each time */
	struct idmap previous; /* by device or core: a place in `readings`, plus one */
};

struct kernel_tables {
	struct recorder *recorder;
	VEC(struct polled) counters;
	VEC(uint64_t) readings;
	struct intern devices;
	VEC(bool) is_disk; /* by device */
	struct buffer text;
	const char *text_path; /* whose contents `text` holds in this tick */
	int64_t now;
};

/* The kernel writes a table afresh whenever it is read from the start. */
static bool read_table(const struct polled *polled, struct buffer *text)
{
	if (polled->fd < 0)
		return machine_read(text, "%s", polled->request->binding.path);
	return lseek(polled->fd, 0, SEEK_SET) == 0 &&
	       file_read_fd(polled->fd, MACHINE_FILE_MAX, text) == 0;
}

static const char *table_text(struct kernel_tables *tables, const struct polled *polled)
{
	const char *path = polled->request->binding.path;

	if (!tables->text_path || !text_equal(tables->text_path, path))
		tables->text_path = read_table(polled, &tables->text) ? path : NULL;
	return tables->text_path ? tables->text.data : "";
}

static const char *next_line(const char *line)
{
	line = strchrnul(line, '\n');
	return line + (*line != '\0');
}

/* Reads the next number on the line, if there is one. */
static bool next_number(const char **at, uint64_t *value)
{
	char *end;

	*at += strspn(*at, " \t");
	if (!is_digit(**at))
		return false;
	*value = strtoull(*at, &end, 10);
	*at = end;
	return true;
}

static bool column_of(const char *at, int column, uint64_t *value)
{
	while (next_number(&at, value))
		if (column-- == 0)
			return true;
	return false;
}

/* A 32-bit kernel's counts wrap, and a device that is plugged in again starts from zero. */
static int64_t growth(struct kernel_tables *tables, struct polled *polled, uint32_t key,
		      uint64_t value)
{
	struct idmap_slot *slot = idmap_put(&polled->previous, key);

	if (!slot->index) {
		vec_push(&tables->readings, value);
		slot->index = tables->readings.count;
	}
	uint64_t before = tables->readings.items[slot->index - 1];
	uint32_t wrapped = (uint32_t)(value - before);

	tables->readings.items[slot->index - 1] = value;
	if (value >= before)
		return (int64_t)(value - before);
	return before <= UINT32_MAX && wrapped <= INT32_MAX ? wrapped : 0;
}

static void emit(const struct kernel_tables *tables, const struct polled *polled, int core,
		 int64_t value)
{
	if (core < tables->recorder->capture.facts.cores)
		recorder_emit_counter(tables->recorder, polled->request->index, tables->now, core,
				      0, value);
}

/* Partitions, loop devices and RAID sets would count the same bytes again. */
static bool is_disk(struct kernel_tables *tables, uint32_t device)
{
	while (tables->is_disk.count <= device) {
		char *name = xstrdup(intern_get(&tables->devices, tables->is_disk.count));

		for (char *slash; (slash = strchr(name, '/'));)
			*slash = '!';
		vec_push(&tables->is_disk, machine_has("/sys/block/%s/device", name));
		free(name);
	}
	return tables->is_disk.items[device];
}

/*
 * A line reads "major minor name numbers..." for a disk, and "name: numbers..." for an interface.
 */
static void poll_devices(struct kernel_tables *tables, struct polled *polled)
{
	const struct binding *binding = &polled->request->binding;
	const char *text = table_text(tables, polled);
	bool disks = binding->source == FROM_DISKS;
	int64_t total = 0;
	uint64_t value;

	for (const char *line = text; *line; line = next_line(line)) {
		uint64_t major, minor;

		if (disks && !(next_number(&line, &major) && next_number(&line, &minor)))
			continue;
		line += strspn(line, " ");
		size_t length = strcspn(line, ": \n");
		uint32_t device = intern_bytes(&tables->devices, line, length);

		if ((!disks || is_disk(tables, device)) &&
		    column_of(line + length + (line[length] == ':'), binding->column, &value))
			total += growth(tables, polled, device, value);
	}
	if (*text)
		emit(tables, polled, 0, disks ? total * SECTOR_SIZE : total);
}

struct interrupt_column {
	int core;
	uint32_t sum; /* the kernel's own counts wrap at this width */
	uint64_t latest;
};

typedef VEC(struct interrupt_column) interrupt_columns;

/* A row with fewer numbers than there are cores, such as "Err:", belongs to none of them. */
static void add_interrupt_row(interrupt_columns *columns, const char *line)
{
	line += strcspn(line, ":\n");
	if (*line++ != ':')
		return;
	vec_foreach(column, columns)
		if (!next_number(&line, &column->latest))
			return;
	vec_foreach(column, columns)
		column->sum += (uint32_t)column->latest;
}

static void poll_interrupts(struct kernel_tables *tables, struct polled *polled)
{
	const char *at = table_text(tables, polled), *rows = next_line(at);
	interrupt_columns columns = { 0 };
	uint64_t core;

	while ((at = strstr(at, "CPU")) && (at += 3) < rows && next_number(&at, &core))
		vec_push(&columns, (struct interrupt_column){ .core = (int)MIN(core, CORES_MAX) });
	for (; *rows; rows = next_line(rows))
		add_interrupt_row(&columns, rows);
	vec_foreach(column, &columns)
		emit(tables, polled, column->core,
		     growth(tables, polled, column->core, column->sum));
	vec_free(&columns);
}

static void poll_memory(struct kernel_tables *tables, struct polled *polled)
{
	const struct binding *binding = &polled->request->binding;
	const char *text = table_text(tables, polled);
	int64_t kib, unused = 0;

	if (find_keyed_number(text, binding->key ? binding->key : "MemTotal", &kib) &&
	    (binding->key || find_keyed_number(text, "MemFree", &unused)))
		emit(tables, polled, 0, (kib - unused) * (int64_t)KIB);
}

static void poll_frequencies(struct kernel_tables *tables, struct polled *polled)
{
	int64_t kilohertz;

	for (int core = 0; core < tables->recorder->capture.facts.cores; core++)
		if (machine_read_integer(&kilohertz,
					 "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_cur_freq",
					 core))
			emit(tables, polled, core, kilohertz * 1000);
}

static void (*const pollers[])(struct kernel_tables *, struct polled *) = {
	[FROM_DISKS] = poll_devices,         [FROM_NETWORK] = poll_devices,
	[FROM_INTERRUPTS] = poll_interrupts, [FROM_MEMINFO] = poll_memory,
	[FROM_CPUFREQ] = poll_frequencies,
};

static void tick(void *self, int64_t now)
{
	struct kernel_tables *tables = self;

	tables->now = now;
	tables->text_path = NULL;
	vec_foreach(polled, &tables->counters)
		pollers[polled->request->binding.source](tables, polled);
}

static void close_source(void *self)
{
	struct kernel_tables *tables = self;

	vec_foreach(polled, &tables->counters) {
		file_close(&polled->fd);
		idmap_free(&polled->previous);
	}
	vec_free(&tables->counters);
	vec_free(&tables->readings);
	vec_free(&tables->is_disk);
	intern_free(&tables->devices);
	buffer_free(&tables->text);
	free(tables);
}

/* To open a table costs as much as to read it. A saved file in its place may be replaced. */
static int hold_table(const char *path)
{
	return path && machine_is_this_one() ? file_open_regular(AT_FDCWD, path) : -1;
}

int kernel_tables_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick, .close = close_source };
	struct kernel_tables *tables = xzalloc(1, sizeof(*tables));

	(void)error;
	tables->recorder = recorder;
	recorder_add_source(recorder, &operations, tables);
	vec_foreach(request, &recorder->requests) {
		enum counter_source source = request->binding.source;

		if (source >= ARRAY_SIZE(pollers) || !pollers[source])
			continue;
		request_accept(recorder, request);
		vec_push(&tables->counters,
			 (struct polled){ .request = request,
					  .fd = hold_table(request->binding.path) });
	}
	return 0;
}
