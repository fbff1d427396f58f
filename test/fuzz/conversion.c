/* A file through gator-convert. What that writes must read. */
#include "fuzz.h"

#include "apc/reader.h"
#include "gator-convert/convert.h"

#include <getopt.h>
#include <signal.h>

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
	require(!met.all.count && !doubts_count(&source->capture->doubts, DOUBT_FLAW));

	/* Only a damaged input may give a capture that is not complete. */
	require(source->capture->facts.complete ||
		(facts_come_from_perf(&source->capture->facts) &&
		 doubts_count(&source->capture->doubts, DOUBT_DAMAGE)));
	apc_reader_close(reader);
}

void fuzz_conversion(struct slice input, char *option, char *other_option)
{
	char *file = xasprintf("%s/input", fuzz_directory()), *capture = xasprintf("%s.apc", file);
	char *argv[] = { "", "--force", "-o", capture, option, other_option, file, NULL };
	struct options options;
	struct error error;

	fuzz_write_file("input", input);
	optind = 0;
	options_parse(ARRAY_SIZE(argv) - 1, argv, &options);

	int result = convert(&options, &error);

	/* A conversion catches these, and the fuzzer could then not be stopped. */
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	if (result == 0)
		check_capture(capture);
	options_free(&options);
	free(file);
	free(capture);
}
