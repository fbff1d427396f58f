/* Opens the input as a capture, and runs two of gator-dump's reports on it. */
#include "fuzz.h"

#include "apc/protocol.h"
#include "gator-dump/exports/exports.h"

/* Stands in for the table in gator-dump's main.c. Those that take an operand are left out. */
const struct report reports[] = {
	{ .run = report_summary },    { .run = report_threads },  { .run = report_functions },
	{ .run = report_callpaths },  { .run = report_timeline }, { .run = report_counters },
	{ .run = report_log },        { .run = report_html },     { .run = report_frames },
	{ .run = report_check },      { .run = export_folded },   { .run = export_pprof },
	{ .run = export_trace_json },
};

static bool opens(const char *path)
{
	struct error error;
	struct apc_reader *reader = apc_reader_open(path, &error);

	apc_reader_close(reader);
	return reader != NULL;
}

static uint32_t hash_of(struct slice input)
{
	uint32_t hash = 0;

	for (size_t i = 0; i < input.size; i++)
		hash = (hash + (uint8_t)input.data[i]) * 2654435761U;
	return hash ^ hash >> 16;
}

/* Running every report would be slow, so the input's hash chooses, and chooses the options. */
static void report(uint32_t choice)
{
	struct options options = {
		.capture = fuzz_directory(),
		.filter.from = (choice & 7) ? 0 : NS_PER_MS,
		.filter.to = INT64_MAX,
		.fail_above = -1,
		.least_percent = -1,
		.invert = choice >> 3 & 1,
		.per_core = choice >> 4 & 1,
		.per_thread = choice >> 5 & 1,
		.format = (choice >> 6 & 15) % 3,
	};
	struct dump dump;

	dump_open(&dump, options.capture, &options);
	reports[(choice >> 10) % ARRAY_SIZE(reports)].run(&dump);
	reports[(choice >> 20) % ARRAY_SIZE(reports)].run(&dump);
	dump_close(&dump, false);
}

void fuzz_capture(struct slice input)
{
	uint32_t choice = hash_of(input);

	fuzz_write_file(APC_CAPTURED_FILE, slice_take(&input, '\0'));
	fuzz_write_file(APC_SIDE_FILE, slice_take(&input, '\0'));
	fuzz_write_file(APC_DATA_FILE, input);
	if (opens(fuzz_directory()))
		report(choice);
}
