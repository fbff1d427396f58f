/* gator-dump: inspect, analyse and draw a capture. */
#include "cli/cli.h"
#include "gator-dump/output.h"
#include "gator-dump/reports.h"
#include "gator-dump/reports/verdict.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	static struct options options;
	static struct dump dump;

	cli_start("gator-dump");
	options_parse(argc, argv, &options);

	if (options.report->follow) {
		int status = options.report->follow(&options);

		options_free(&options);
		return status;
	}

	/* So it stands if a capture cannot even be read. */
	if (options.fail_above >= 0)
		cli_set_verdict(verdict_names[VERDICT_INVALID]);
	dump_open(&dump, options.capture, &options);
	if (options.output && options.report->run != report_pack)
		output_redirect(options.output, MAY_OVERWRITE, &options);

	int status = options.report->run(&dump);

	/* check and diff fail with something to show. The others fail before they write. */
	if (cli_flush_stdout() && (status == EXIT_SUCCESS || ftello(stdout) > 0))
		output_keep();
	dump_close(&dump);
	options_free(&options);
	return status;
}
