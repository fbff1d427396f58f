/* What --help prints. */
#include "cli/cli.h"
#include "gator-dump/reports.h"

#include <string.h>

static const char usage_head[] =
	"Usage: gator-dump [REPORT] [OPTION]... CAPTURE.apc\n"
	"  or:  gator-dump diff [OPTION]... BEFORE.apc... vs AFTER.apc...\n"
	"Inspect and analyse a capture, from gator-record, gator-convert or gatord.\n"
	"It may be a .apc directory, or a zip that holds one.\n"
	"\nReports:\n";

static const char usage_tail[] =
	"\nFilters:\n"
	"      --from TIME, --to TIME seconds into the capture: 1.5, 250ms or 1:05\n"
	"      --pid LIST, --tid LIST only these processes or threads\n"
	"      --thread NAME          only threads of this name; * and ? match\n"
	"      --core LIST            only these cores, as in 0,2-3\n"
	"\nAnalysis:\n"
	"      --image FILE           a program, library or debug file of the target's\n"
	"      --sysroot DIR          a copy of the target's file system\n"
	"      --source-dir DIR       where to look for source files\n"
	"      --parse-debug-info yes|no  use source lines and inlining\n"
	"      --measure NAME         weigh stacks by off-cpu or wall time, or by a\n"
	"                             counter that was recorded by function\n"
	"      --with-idle            stalls, off-cpu, wall: keep threads that sit idle\n"
	"      --state STATE          stalls, why: only sleeping, io or runnable\n"
	"      --at TIME              why: the wait that was going on then\n"
	"      --metric LIST          functions: add a column for each of these ratios;\n"
	"                             metrics, timeline: only these\n"
	"      --baseline CAPTURE     html: compare with this earlier capture\n"
	"      --high-resolution      allow bins below 1 ms\n"
	"\nOutput:\n"
	"      --format FORMAT        text, csv or json; for diff, markdown too; for\n"
	"                             export, folded, pprof or trace-json\n"
	"  -o, --output FILE          write here instead of to standard output\n"
	"  -n, --top N                only the first N rows, threads or processes\n"
	"      --full-names           show parameters and template arguments in text\n"
	"      --invert               callpaths: from the leaves to their callers\n"
	"      --min-percent PERCENT  callpaths: hide smaller paths (0.5 in text)\n"
	"      --bin TIME             timeline: the width of a bin\n"
	"      --interval TIME        top: how often to show the figures (1 s)\n"
	"      --window TIME          top: how much time they cover (3 s)\n"
	"      --per-core             counters, metrics, timeline, top: each core apart\n"
	"      --per-thread           counters, metrics, energy, top: each thread apart\n"
	"      --fail-above PERCENT   diff, html: give a verdict, and exit 1 if a cost\n"
	"                             grew by more or the runs cannot be compared\n"
	"      --fail-inconclusive    also exit 1 if such a growth could have been missed\n"
	"      --sources              pack: add the source files of the sampled code\n";

static const char examples[] =
	"  gator-dump capture_001.apc\n"
	"  gator-record -o live & gator-dump top live.apc\n"
	"  gator-dump functions --thread worker --from 2 --to 3 capture_001.apc\n"
	"  gator-dump functions --measure L1D_CACHE_REFILL --metric ipc capture_001.apc\n"
	"  gator-dump callpaths --measure off-cpu capture_001.apc\n"
	"  gator-dump why --thread worker --at 1.25 capture_001.apc\n"
	"  gator-dump code main --image build/app capture_001.apc\n"
	"  gator-dump diff --fail-above 10 before.apc after.apc\n"
	"  gator-dump diff --fail-above 10 --format markdown old-*.apc vs new-*.apc\n"
	"  gator-dump html --baseline before.apc -o change.html after.apc\n"
	"  gator-dump export --format pprof -o cpu.pb.gz capture_001.apc\n"
	"  gator-dump pack --sources -o slow-start.apc.zip capture_001.apc\n";

void options_help(void)
{
	struct buffer usage = { 0 };

	buffer_add_text(&usage, usage_head);
	for (const struct report *report = reports; report->name; report++)
		buffer_printf(&usage, "  %s %-*s %s\n", report->name,
			      17 - (int)strlen(report->name),
			      report->operand ? report->operand : "", report->purpose);
	buffer_add_text(&usage, usage_tail);
	cli_help(buffer_text(&usage), examples);
}
