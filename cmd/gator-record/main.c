/* gator-record: record a capture on this machine. */
#include "cli/cli.h"
#include "gator-record/annotations/sockets.h"
#include "gator-record/flight/control.h"
#include "gator-record/flight/flight.h"
#include "machine/cpus.h"
#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/*
 * perf comes first, so that what it has queued is written before a tick's own readings. The probe
 * comes last, because it starts sending at once.
 */
static source_opener *const openers[] = {
	perf_source_open,     escapes_open,        hotplug_open,           sampling_open,
	tracepoints_open,     waits_open,          proc_activity_open,     scheduler_counters_open,
	perf_counting_open,   charges_open,        kernel_tables_open,     counter_files_open,
	images_open,          kernel_symbols_open, annotation_source_open, energy_daq_open,
	process_figures_open, energy_probe_open,
};

static int find_processes(struct options *options, struct error *error)
{
	struct intern seen = { 0 };
	size_t distinct = 0;

	vec_foreach(pid, &options->pids) {
		int32_t process = process_of_thread(*pid);

		if (!process || !process_is_alive(process)) {
			intern_free(&seen);
			error_set(error, "there is no process %" PRId32, *pid);
			return fail_remedy(error, "--wait-process NAME waits for one to start");
		}
		if (intern_bytes(&seen, &process, sizeof(process)) == distinct)
			options->pids.items[distinct++] = process;
	}
	options->pids.count = distinct;
	intern_free(&seen);
	return 0;
}

static void describe_subject(struct recorder *recorder)
{
	const struct options *options = &recorder->options;
	struct capture_facts *facts = &recorder->capture.facts;
	struct buffer subject = { 0 };

	if (!options->system_wide)
		facts->scope = options->pids.count ? SCOPE_PROCESSES : SCOPE_COMMAND;
	if (recorder->capture.settings.command)
		buffer_add_text(&subject, recorder->capture.settings.command);
	vec_foreach(pid, &options->pids)
		buffer_printf(&subject, "%spid %" PRId32, subject.size ? ", " : "", *pid);
	facts->subject = subject.size ? pool_strdup(&facts->pool, buffer_text(&subject)) : NULL;
	buffer_free(&subject);
}

static void describe_machine(struct capture_facts *facts)
{
	struct cpu_set online;

	cpus_online(&online);
	facts->producer = "gator-record " GATOR_VERSION;
	facts->target = machine_name(&facts->pool);
	facts->boot_id = machine_boot_id(&facts->pool);
	facts->cores = cpus_count();
	facts->cpuid = cpu_identify(cpu_set_next(&online, 0));
	facts_add_attribute(facts, slice_of("uname"), slice_of(machine_uname(&facts->pool)));
	facts_add_attribute(facts, slice_of("PAGESIZE"),
			    slice_of(pool_printf(&facts->pool, "%ld", sysconf(_SC_PAGESIZE))));
}

static void name_cores(struct capture_facts *facts, const struct inventory *inventory)
{
	for (int core = 0; core < facts->cores; core++) {
		struct core_name named = {
			.core = core,
			.cpuid = (int32_t)cpu_identify(core),
			.name = machine_core_name(inventory->target.machine, &inventory->catalogue,
						  core, &facts->pool),
		};

		if (named.name)
			vec_push(&facts->core_names, named);
	}
}

/* After the fork, so that the command runs with the limits and priority that it was given. */
static void take_what_we_may(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}

	/* On a busy machine, the rings overflow if we wait our turn. */
	setpriority(PRIO_PROCESS, 0, -19);
}

static int prepare_output(struct recorder *recorder, struct error *error)
{
	const struct settings *settings = &recorder->capture.settings;

	if (recorder->options.flight.keep_ns) {
		recorder->flight = flight_new(recorder, error);
		if (!recorder->flight)
			return -1;
	} else if (apc_output_create(&recorder->output, recorder_pattern(recorder), settings->title,
				     recorder->options.force, error) < 0) {
		return -1;
	}
	if (settings->output_path && !settings->target_path)
		cli_note("the session asks for a host (output_path); recording locally into %s",
			 recorder->flight ? "memory" : recorder->output.path);
	return 0;
}

static int prepare(struct recorder *recorder, const sigset_t *signal_mask, struct error *error)
{
	struct options *options = &recorder->options;
	const struct settings *settings = &recorder->capture.settings;

	if (inventory_open(&recorder->inventory, &options->inventory, error) < 0)
		return -1;
	recorder->access = recorder->inventory.target.machine->access;
	if (counters_choose(recorder, error) < 0 || find_processes(options, error) < 0 ||
	    (options->command.count &&
	     command_prepare(&recorder->command, options->command.items,
			     settings->working_directory, signal_mask, error) < 0))
		return -1;
	if (prepare_output(recorder, error) < 0)
		return -1;
	take_what_we_may();
	describe_subject(recorder);
	describe_machine(&recorder->capture.facts);
	recorder->capture.facts.sample_rate = settings->sample_rate;
	name_cores(&recorder->capture.facts, &recorder->inventory);
	array_foreach(opener, openers)
		if ((*opener)(recorder, error) < 0)
			return -1;
	requests_report_skipped(recorder);
	requests_check_metrics(recorder);
	return recorder->flight ? flight_arm(recorder->flight, error) : 0;
}

static int start(struct recorder *recorder, struct error *error)
{
	struct capture_facts *facts = &recorder->capture.facts;

	if (!recorder->flight)
		recorder->writer =
			apc_writer_new(&recorder->output, &recorder->capture, &recorder->images);
	vec_foreach(source, &recorder->sources)
		if (source->operations->survey)
			source->operations->survey(source->self);
	facts->wall_clock = clock_ns(CLOCK_REALTIME);
	facts->uptime = clock_ns(CLOCK_BOOTTIME);
	facts->monotonic = clock_ns(CAPTURE_CLOCK);
	facts->created = facts->wall_clock / NS_PER_SEC;
	vec_foreach(source, &recorder->sources)
		if (source->operations->start && source->operations->start(source->self, error) < 0)
			return -1;
	if (recorder->writer && apc_writer_start(recorder->writer, error) < 0)
		return -1;
	loop_tick(recorder, 0);
	return command_start(&recorder->command, error);
}

static void show_outcome(const struct capture *capture)
{
	struct doubts doubts = { 0 };

	capture_judge_outcome(capture, &doubts);
	vec_foreach(doubt, &doubts.all)
		recorder_show_doubt(doubt);
	doubts_free(&doubts);
}

static void report(const struct recorder *recorder)
{
	const struct capture_facts *facts = &recorder->capture.facts;
	struct core_losses losses = losses_total(&recorder->capture.losses);

	if (facts->stop_reason == STOP_BUFFER_FULL)
		cli_note("the %s buffer filled after %s",
			 settings_buffer_name(&recorder->capture.settings),
			 format_duration(facts->duration_ns).text);
	if (losses.lost || losses.throttled) {
		cli_warn("the kernel lost %" PRIu64 " records and throttled sampling %" PRIu64
			 " times",
			 losses.lost, losses.throttled);
		cli_hint("lower the sample rate, or record fewer processes");
	}
	show_outcome(&recorder->capture);
	if (cli_shows_progress() && facts->complete)
		cli_note("%" PRIu64 " samples in %s, %s; 'gator-dump %s' shows them",
			 recorder->samples, format_duration(facts->duration_ns).text,
			 format_size(apc_writer_size(recorder->writer)).text,
			 recorder->output.path);
	puts(recorder->output.path);
}

static void close_sources(struct recorder *recorder)
{
	while (recorder->sources.count) {
		const struct source *source = &recorder->sources.items[--recorder->sources.count];

		source->operations->close(source->self);
	}
}

/* The fault is ours, and the command may be doing something that must not be cut short. */
static void let_command_finish(struct recorder *recorder, int signal_fd, const struct error *error)
{
	close_sources(recorder);
	if (!command_is_running(&recorder->command))
		return;
	cli_note("recording has stopped (%s), and %s goes on", error->cause,
		 recorder->command.name);
	loop_await_command(recorder, signal_fd);
}

static int end_capture(struct recorder *recorder, int result, int signal_fd, struct error *error)
{
	enum stop_reason reason = recorder->capture.facts.stop_reason;

	recorder_judge(recorder);
	result = recorder_finish(recorder, result, error);
	if (result < 0 && (reason == STOP_ERROR || reason == STOP_BUFFER_FULL))
		let_command_finish(recorder, signal_fd, error);
	return result;
}

static int record(struct recorder *recorder, struct error *error)
{
	sigset_t signal_mask;
	int signal_fd = loop_block_signals(&signal_mask);

	if (signal_fd < 0)
		return fail(error, "cannot wait for signals: %m");
	if (prepare(recorder, &signal_mask, error) < 0 || start(recorder, error) < 0) {
		apc_output_discard(&recorder->output);
		return -1;
	}
	apc_output_commit(&recorder->output);

	int result = loop_run(recorder, signal_fd, error);

	if (recorder->flight)
		result = flight_finish(recorder->flight, error);
	else
		result = end_capture(recorder, result, signal_fd, error);
	command_end(&recorder->command);
	if (recorder->output.path)
		report(recorder);
	return result;
}

static void release(struct recorder *recorder)
{
	command_end(&recorder->command);
	close_sources(recorder);
	flight_free(recorder->flight);
	cuts_free(&recorder->cuts);
	vec_free(&recorder->sources);
	vec_free(&recorder->descriptors);
	vec_free(&recorder->watchers);
	apc_writer_free(recorder->writer);
	apc_output_close(&recorder->output);
	mapped_files_free(recorder->files);
	intern_free(&recorder->images);
	vec_free(&recorder->requests);
	inventory_close(&recorder->inventory);
	options_free(&recorder->options);
	capture_free(&recorder->capture);
}

static int run(struct recorder *recorder, struct error *error)
{
	struct options *options = &recorder->options;

	if (options->marker)
		return annotation_send_marker(options->marker, error);
	if (options->flight.asks_for_snapshot)
		return control_ask(options->flight.asked_pid, error);
	if (options->awaited_process) {
		/* There is nothing to take a snapshot of yet. */
		void (*inherited)(int) = signal(SIGUSR2, SIG_IGN);

		cli_note("waiting for a process named %s", options->awaited_process);
		processes_await(options->awaited_process, &options->pids);
		signal(SIGUSR2, inherited);
	}
	return record(recorder, error);
}

int main(int argc, char **argv)
{
	static struct recorder recorder = { .command.channel = -1, .output.fd = -1 };
	struct error error;

	cli_start("gator-record");
	capture_init(&recorder.capture);
	images_init(&recorder.images);
	recorder.files = mapped_files_new(&recorder.images, &recorder.capture.facts.monotonic);
	options_parse(argc, argv, &recorder.options, &recorder.capture.settings);

	int result = run(&recorder, &error);

	release(&recorder);
	if (result < 0)
		cli_die(&error);
	return command_exit_status(&recorder.command);
}
