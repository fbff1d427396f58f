#include "machine/probe.h"

#include "machine/sysfs.h"
#include "machine/tracefs.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>

#define TRACEFS_UNTRIED (-2)

static const struct kernel_counter {
	const char *name;
	struct binding binding;
} kernel_counters[] = {
	{ .name = "Linux_block_rq_rd",
	  .binding = { .source = FROM_DISKS, .path = "/proc/diskstats", .column = 2 } },
	{ .name = "Linux_block_rq_wr",
	  .binding = { .source = FROM_DISKS, .path = "/proc/diskstats", .column = 6 } },
	{ .name = "Linux_net_rx",
	  .binding = { .source = FROM_NETWORK, .path = "/proc/net/dev", .column = 0 } },
	{ .name = "Linux_net_tx",
	  .binding = { .source = FROM_NETWORK, .path = "/proc/net/dev", .column = 8 } },
	{ .name = "Linux_irq_irq",
	  .binding = { .source = FROM_INTERRUPTS, .path = "/proc/interrupts" } },
	{ .name = "Linux_irq_softirq",
	  .binding = { .source = FROM_INTERRUPTS, .path = "/proc/softirqs" } },
	{ .name = "Linux_meminfo_memused",
	  .binding = { .source = FROM_MEMINFO, .path = "/proc/meminfo" } },
	{ .name = "Linux_meminfo_memfree",
	  .binding = { .source = FROM_MEMINFO, .path = "/proc/meminfo", .key = "MemFree" } },
	{ .name = "Linux_meminfo_bufferram",
	  .binding = { .source = FROM_MEMINFO, .path = "/proc/meminfo", .key = "Buffers" } },
	{ .name = "Linux_meminfo_cached",
	  .binding = { .source = FROM_MEMINFO, .path = "/proc/meminfo", .key = "Cached" } },
	{ .name = "Linux_meminfo_slab",
	  .binding = { .source = FROM_MEMINFO, .path = "/proc/meminfo", .key = "Slab" } },
	{ .name = COUNTER_FREQUENCY, .binding = { .source = FROM_CPUFREQ } },
	{ .name = "ftrace_power_cpu_frequency", .binding = { .source = FROM_CPUFREQ } },
	{ .name = COUNTER_IDLE_STATE, .binding = { .source = FROM_IDLE_TRACEPOINT } },
	{ .name = COUNTER_SWITCHES, .binding = { .source = FROM_SWITCHES } },
	{ .name = COUNTER_USER, .binding = { .source = FROM_DERIVATION } },
	{ .name = COUNTER_SYSTEM, .binding = { .source = FROM_DERIVATION } },
	{ .name = COUNTER_CONTENTION, .binding = { .source = FROM_DERIVATION } },
	{ .name = COUNTER_IO_WAIT, .binding = { .source = FROM_DERIVATION } },
};

/* In the order of perf's own numbers. */
static const char *const software_counters[] = {
	"PERF_COUNT_SW_CPU_CLOCK",        "PERF_COUNT_SW_TASK_CLOCK",
	"PERF_COUNT_SW_PAGE_FAULTS",      "PERF_COUNT_SW_CONTEXT_SWITCHES",
	"PERF_COUNT_SW_CPU_MIGRATIONS",   "PERF_COUNT_SW_PAGE_FAULTS_MIN",
	"PERF_COUNT_SW_PAGE_FAULTS_MAJ",  "PERF_COUNT_SW_ALIGNMENT_FAULTS",
	"PERF_COUNT_SW_EMULATION_FAULTS",
};

const char *machine_software_counter(uint64_t config)
{
	return config < ARRAY_SIZE(software_counters) ? software_counters[config] : NULL;
}

struct machine *machine_probe(struct catalogue *catalogue)
{
	struct machine *machine = xzalloc(1, sizeof(*machine));

	machine->tracefs = TRACEFS_UNTRIED;
	perf_access_probe(&machine->access);
	machine_find_pmus(machine, catalogue);
	machine_find_sensors(catalogue);
	return machine;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	file_close(&machine->tracefs);
	vec_foreach(pmu, &machine->pmus)
		idmap_free(&(*pmu)->absent);
	vec_free(&machine->pmus);
	pool_free(&machine->pool);
	free(machine);
}

static const char *needs_level(const struct machine *machine, enum perf_level level)
{
	return machine->access.level < level ? machine->access.obstacle.cause : NULL;
}

static const struct pmu *find_pmu(const struct machine *machine, const struct counter_set *set,
				  const char *name)
{
	vec_foreach(pmu, &machine->pmus)
		if (name ? text_equal((*pmu)->name, name) : (*pmu)->set == set)
			return *pmu;
	return NULL;
}

bool machine_has_set(const struct machine *machine, const struct counter_set *set)
{
	const struct pmu *pmu = find_pmu(machine, set, NULL);

	return pmu && !needs_level(machine, pmu->is_uncore ? PERF_EVERYTHING : PERF_OWN_USER_SPACE);
}

const char *machine_rules_out(struct machine *machine, const struct counter_set *set, int64_t code)
{
	const struct pmu *pmu = find_pmu(machine, set, NULL);

	if (pmu && idmap_find(&pmu->absent, code))
		return pool_printf(&machine->pool, "the kernel says that %s does not implement it",
				   pmu->name);

	/* The driver would drop the upper bits, and count another event. */
	if (pmu && pmu->code_bits && code >> pmu->code_bits)
		return pool_printf(&machine->pool,
				   "this kernel's driver for %s takes only %d-bit codes", pmu->name,
				   pmu->code_bits);
	return NULL;
}

static const char *open_tracefs(struct machine *machine)
{
	if (machine->tracefs == TRACEFS_UNTRIED) {
		machine->tracefs = tracefs_open();
		machine->tracefs_errno = errno;
	}
	if (machine->tracefs >= 0)
		return NULL;
	return machine->tracefs_errno == ENODEV ? "this kernel has no tracefs"
						: "tracefs is open only to root";
}

const char *machine_bind_tracepoint(struct machine *machine, const char *tracepoint,
				    const char *field, struct binding *binding)
{
	const char *reason = needs_level(machine, PERF_OWN_PROCESSES);
	struct buffer format = { 0 };

	if (reason || (reason = open_tracefs(machine)))
		return reason;
	if (tracefs_read_format(machine->tracefs, tracepoint, &format) < 0)
		reason = errno == EACCES
				 ? "tracefs is open only to root"
				 : pool_printf(&machine->pool, "this kernel has no tracepoint %s",
					       tracepoint);
	else if (field && !trace_format_field(format.data, field, &binding->field))
		reason = pool_printf(&machine->pool, "the tracepoint %s has no field %s",
				     tracepoint, field);
	binding->type = PERF_TYPE_TRACEPOINT;
	binding->config = reason ? 0 : trace_format_id(format.data);
	buffer_free(&format);
	return reason;
}

bool machine_lacks_tracepoint(struct machine *machine, const char *tracepoint)
{
	struct buffer format = { 0 };
	bool lacks = !open_tracefs(machine) &&
		     tracefs_read_format(machine->tracefs, tracepoint, &format) < 0 &&
		     (errno == ENOENT || errno == ENOTDIR);

	buffer_free(&format);
	return lacks;
}

char *machine_list_tracepoints(struct machine *machine, struct buffer *names)
{
	if (open_tracefs(machine) ||
	    file_read(machine->tracefs, "available_events", MIB, names) < 0)
		return NULL;
	return names->data;
}

static const char *needs_file(struct machine *machine, const char *path, bool is_machines_own)
{
	struct buffer text = { 0 };
	bool readable = is_machines_own ? machine_read(&text, "%s", path) != NULL
					: file_read(AT_FDCWD, path, MIB, &text) == 0;
	const char *reason =
		readable ? NULL : pool_printf(&machine->pool, "cannot read %s: %m", path);

	buffer_free(&text);
	return reason;
}

static const char *needs_match(const char *pattern, const char *reason)
{
	string_list paths = { 0 };
	struct pool pool = { 0 };

	machine_glob(&paths, &pool, "%s", pattern);
	reason = paths.count ? NULL : reason;
	vec_free(&paths);
	pool_free(&pool);
	return reason;
}

static const char *check_kernel_counter(struct machine *machine, const char *name,
					struct binding *binding)
{
	const char *reason = binding->path ? needs_file(machine, binding->path, true) : NULL;

	switch (binding->source) {
	case FROM_DISKS:
		return reason ? reason
			      : needs_match("/sys/block/*/device", "this machine has no disks");
	case FROM_CPUFREQ:
		return needs_match("/sys/devices/system/cpu/cpu*/cpufreq/scaling_cur_freq",
				   "this kernel has no cpufreq driver for these cores");
	case FROM_IDLE_TRACEPOINT:
		reason = needs_level(machine, PERF_EVERYTHING);
		return reason ? reason
			      : machine_bind_tracepoint(machine, "power/cpu_idle", "state",
							binding);
	case FROM_DERIVATION:
		if (text_equal(name, COUNTER_IO_WAIT))
			return machine_bind_tracepoint(machine, "sched/sched_switch", "prev_state",
						       binding);
		return needs_level(machine, text_equal(name, COUNTER_SYSTEM) ? PERF_OWN_PROCESSES
									     : PERF_OWN_USER_SPACE);
	case FROM_SWITCHES:
		return needs_level(machine, PERF_OWN_USER_SPACE);
	default:
		return reason;
	}
}

static const char *bind_generic(const struct catalogue_event *event, struct binding *binding)
{
	binding->type = (uint32_t)(event->code >> 32);
	binding->config = (uint32_t)event->code;
	if (perf_can_open((struct perf_event_attr){
		    .type = binding->type, .config = binding->config, .exclude_kernel = true }))
		return NULL;
	return "this machine's PMU does not count it";
}

static const char *bind_pmu_event(struct machine *machine, const struct catalogue_event *event,
				  struct binding *binding)
{
	const struct pmu *pmu = find_pmu(machine, event->set, event->pmu);
	const char *reason =
		needs_level(machine, pmu && pmu->is_uncore ? PERF_EVERYTHING : PERF_OWN_USER_SPACE);

	if (!pmu)
		return "this machine has no such PMU";
	*binding = (struct binding){
		.source = FROM_PERF, .type = pmu->type, .config = event->code, .pmu = pmu
	};
	if (reason || event->code == NO_EVENT_CODE)
		return reason ? reason : "its file gives no event code";
	if (pmu->type == PERF_TYPE_HARDWARE)
		return bind_generic(event, binding);

	/* Some drivers take more in a raw code than their format files say. */
	return event->mnemonic ? machine_rules_out(machine, event->set, event->code) : NULL;
}

static const char *bind_software(const struct machine *machine, int number, struct binding *binding)
{
	/* These happen only inside the kernel, so without it they would read as zero. */
	bool in_kernel =
		number == PERF_COUNT_SW_CONTEXT_SWITCHES || number == PERF_COUNT_SW_CPU_MIGRATIONS;

	*binding = (struct binding){ .source = FROM_PERF,
				     .type = PERF_TYPE_SOFTWARE,
				     .config = number };
	return needs_level(machine, in_kernel ? PERF_OWN_PROCESSES : PERF_OWN_USER_SPACE);
}

const char *machine_bind(struct machine *machine, const struct catalogue_event *event,
			 struct binding *binding)
{
	*binding = (struct binding){ .source = FROM_FILE };
	if (event->path)
		return needs_file(machine, event->path, event->is_sensor);
	if (event->set || event->pmu)
		return bind_pmu_event(machine, event, binding);
	array_foreach(known, kernel_counters) {
		if (counter_names_match(known->name, event->counter)) {
			*binding = known->binding;
			return check_kernel_counter(machine, known->name, binding);
		}
	}
	if (event->tracepoint) {
		binding->source = event->arg ? FROM_TRACEPOINT_FIELD : FROM_PERF;
		return machine_bind_tracepoint(machine, event->tracepoint, event->arg, binding);
	}

	/* Not an error on loading, because a capture's events.xml has only the labels. */
	if (text_starts_with(title_key(event->counter).text, "filesystem_"))
		return "its events file gives no path";
	int software =
		text_choose(event->counter, software_counters, ARRAY_SIZE(software_counters));

	return software < 0 ? "it needs a driver that gator-record does not have"
			    : bind_software(machine, software, binding);
}
