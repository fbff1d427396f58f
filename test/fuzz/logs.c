/* A log through gator-convert, after a byte that chooses the options. What it writes must read. */
#include "fuzz.h"

#include "apc/reader.h"
#include "gator-convert/conversion.h"

#include <getopt.h>
#include <signal.h>

static char *const option_sets[] = {
	"--force",
	"--skip-bad",
	"--unit=ms",
	"--unit=ps",
	"--tick-rate=32768",
	"--wrap=65536",
	"--decimal-mark=comma",
	"--idle=radio",
	"--counter=heap",
	"--counter=bytes:delta",
	"--columns=time,tid,cpu,name",
	"--columns=name,time,end",
	"--columns=tid,time,duration,marker",
	"--wrap=2^62",
	"--tick-rate=1",
	"--columns=time,cpu,event,tid,pid",
};

/* A byte that would choose one option twice chooses one of these, which stand alone. */
static char *const lone_options[] = {
	"--force",
	"--pattern={tid} {time}",
	"--pattern={} [{time_us}] {name}-{tid}/{cpu} {{{event}}} {}",
	"--pattern={time},{task},{duration},{marker}{state=R}",
	"--format=timehist",
	"--format=ftrace",
	"--format=pairs",
	"--tick-rate=999999999999999",
};

static void ignore_event(void *context, const struct event *event)
{
	(void)context, (void)event;
}

static void check_capture(const char *path)
{
	struct error error;
	struct apc_reader *reader = apc_reader_open(path, &error);

	require(reader);

	const struct event_source *source = apc_reader_source(reader);
	struct event_query query = query_for(ALL_EVENTS);
	struct doubts met = { 0 };

	event_source_read(source, &query, (struct event_sink){ .take = ignore_event }, &met);
	require(source->capture->facts.complete && !met.all.count &&
		!doubts_count(&source->capture->doubts, DOUBT_FLAW));
	apc_reader_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice input = { .data = (const char *)data, .size = size };
	char *log = xasprintf("%s/log", fuzz_directory()), *capture = xasprintf("%s.apc", log);
	uint8_t choice = fuzz_take_byte(&input);
	char *first = option_sets[choice & 15], *second = option_sets[choice >> 4];

	if (first == second && (choice & 15) < ARRAY_SIZE(lone_options))
		first = second = lone_options[choice & 15];

	bool clash = (strstr(first, "unit") || strstr(first, "tick")) &&
		     (strstr(second, "unit") || strstr(second, "tick"));
	char *argv[] = { "", "--force", "-o", capture, first, clash ? first : second, log, NULL };
	struct options options;
	struct input file;
	struct error error;

	fuzz_write_file("log", input);
	optind = 0;
	options_parse(ARRAY_SIZE(argv) - 1, argv, &options);

	int result = input_open(&file, log, &error);

	if (result == 0)
		result = convert_log(&options, &file, &error);
	input_close(&file);

	/* A conversion catches these, and the fuzzer could then not be stopped. */
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	if (result == 0)
		check_capture(capture);
	options_free(&options);
	free(log);
	free(capture);
	return 0;
}
