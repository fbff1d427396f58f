/* What this machine allows this user, why not more, and the remedy. */
#include "gator-events/actions.h"
#include "machine/kallsyms.h"
#include "machine/probe.h"

#include <stdio.h>

static void add_row(struct table *table, const char *feature, const char *reason,
		    const char *remedy)
{
	table_text(table, feature);
	table_boolean(table, !reason);
	table_text(table, reason ? reason : "");
	table_text(table, reason ? remedy : "");
}

static void add_level(struct table *table, const struct perf_access *access, const char *feature,
		      enum perf_level needed)
{
	add_row(table, feature, access->level < needed ? access->obstacle.cause : NULL,
		access->obstacle.remedy);
}

static bool sees_kernel_symbols(void)
{
	FILE *list = fopen("/proc/kallsyms", "re");
	struct kernel_symbol symbol;
	char line[1024];
	bool seen = false;

	for (int lines = 0; list && !seen && lines < 5000 && fgets(line, sizeof(line), list);
	     lines++)
		seen = kallsyms_parse(line, &symbol);
	if (list)
		fclose(list);
	return seen;
}

void check_machine(struct request *request)
{
	static const struct table_column columns[] = {
		{ .field = "feature", .heading = "FEATURE", .alignment = ALIGN_LEFT },
		{ .field = "allowed", .heading = "ALLOWED", .alignment = ALIGN_LEFT },
		{ .field = "reason", .heading = "WHY NOT", .alignment = ALIGN_LEFT },
		{ .field = "remedy", .heading = "REMEDY", .alignment = ALIGN_LEFT },
	};
	struct table *table = table_open(request->format, columns, ARRAY_SIZE(columns));
	struct machine *machine = request->inventory.target.machine;
	const struct perf_access *access = &machine->access;
	struct binding binding;

	add_level(table, access, "your own processes", PERF_OWN_USER_SPACE);
	add_level(table, access, "samples in the kernel", PERF_OWN_PROCESSES);
	add_level(table, access, "the whole system", PERF_EVERYTHING);
	add_row(table, "kernel function names",
		sees_kernel_symbols() ? NULL : "/proc/kallsyms hides its addresses",
		"run as root, or: sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1");
	add_row(table, "tracepoints and I/O waits",
		machine_bind_tracepoint(machine, "sched/sched_switch", NULL, &binding),
		"run as root, on a kernel with CONFIG_EVENT_TRACING=y");
	if (access->level == PERF_FORBIDDEN)
		add_level(table, access, "hardware counters", PERF_OWN_USER_SPACE);
	else
		add_row(table, "hardware counters",
			request->inventory.clusters.count ? NULL : "the kernel has found no PMU",
			"a board needs a pmu node in its device tree, and a VM a virtual PMU");
	table_close(table);
}
