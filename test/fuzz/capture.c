/* Opens the input as a capture, and runs two of gator-dump's reports on it. */
#include "fuzz.h"

#include "apc/protocol.h"
#include "gator-dump/reports.h"

/* Parts the two data files, in which any byte may occur. */
#define EXTRAS_MARK "<extras>"

/* Those that take an operand are left out. */
static report_function *const runs[] = {
	report_summary,  report_threads, report_functions, report_callpaths,  report_timeline,
	report_counters, report_energy,  report_log,       report_html,       report_frames,
	report_check,    export_folded,  export_pprof,     export_trace_json, report_metrics,
	report_stalls,   report_why,     report_wakeups,   report_processes,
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
		.report = &reports[0],
		.capture = fuzz_directory(),
		.filter.from = (choice & 7) ? 0 : NS_PER_MS,
		.filter.to = (choice >> 29) ? INT64_MAX : 100 * NS_PER_MS,
		.at = (choice & 8) ? -1 : NS_PER_MS,
		.fail_above = -1,
		.least_percent = -1,
		.invert = choice >> 3 & 1,
		.per_core = choice >> 4 & 1,
		.per_thread = choice >> 5 & 1,
		.format = (choice >> 6 & 15) % 3,
	};
	struct dump dump;

	dump_open(&dump, options.capture, &options);
	if (facts_explain_waits(dump.view.facts) && choice % 3)
		dump.view.measure = (struct measure){ .time = choice % 3 };
	runs[(choice >> 10) % ARRAY_SIZE(runs)](&dump);
	runs[(choice >> 20) % ARRAY_SIZE(runs)](&dump);
	dump_close(&dump);
}

void fuzz_capture(struct slice input)
{
	uint32_t choice = hash_of(input);

	fuzz_write_file(APC_CAPTURED_FILE, slice_take(&input, '\0'));
	fuzz_write_file(APC_SIDE_FILE, slice_take(&input, '\0'));

	const char *mark = memmem(input.data, input.size, EXTRAS_MARK, strlen(EXTRAS_MARK));
	size_t size = mark ? (size_t)(mark - input.data) : input.size;

	fuzz_write_file(APC_DATA_FILE, (struct slice){ .data = input.data, .size = size });
	fuzz_write_file(APC_EXTRAS_FILE,
			slice_from(input, mark ? size + strlen(EXTRAS_MARK) : size));
	if (opens(fuzz_directory()))
		report(choice);
}
