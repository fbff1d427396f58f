#include "gator-convert/perf/account.h"

#include "cli/cli.h"
#include "machine/cpus.h"
#include "util/number.h"
#include "util/text.h"

/* Switch records say from this release on whether a thread was preempted. */
#define PREEMPTIONS_RELEASE RELEASE(4, 17, 0)

static const char *or_unknown(const char *text)
{
	return text ? text : "unknown";
}

/* gator-dump takes a file by its path alone if this is its own machine's, whole. */
static void describe_machine(const struct recording *recording, struct capture_facts *facts)
{
	if (!recording->release)
		return;
	const char *uname =
		recording_is_local(recording)
			? machine_uname(&facts->pool)
			: pool_printf(&facts->pool, "Linux %s %s %s", or_unknown(recording->host),
				      recording->release, or_unknown(recording->architecture));

	facts_add_attribute(facts, slice_of("uname"), slice_of(uname));
}

static enum scope find_scope(const struct replay *replay)
{
	if (replay->switches.is_system_wide)
		return SCOPE_SYSTEM;
	vec_foreach(event, &replay->file->recording.events)
		if (event->attr.enable_on_exec)
			return SCOPE_COMMAND;
	return SCOPE_PROCESSES;
}

static bool any_event_has(const struct recording *recording, uint64_t field)
{
	vec_foreach(event, &recording->events)
		if (!event_is_dummy(event) && (event->attr.sample_type & field))
			return true;
	return false;
}

void describe_recording(const struct replay *replay, const char *name)
{
	const struct recording *recording = &replay->file->recording;
	const struct survey *survey = &replay->file->survey;
	const struct switches *switches = &replay->switches;
	struct capture_facts *facts = &replay->capture->facts;
	struct settings *settings = &replay->capture->settings;

	facts->producer = "gator-convert " GATOR_VERSION;
	facts->target = recording->host ? recording->host : path_base(name);
	facts->subject = recording->command_line ? recording->command_line : path_base(name);
	facts->scope = find_scope(replay);
	facts->has_thread_timers = !switches->is_system_wide;
	facts->cores = MAX(MAX((int)recording->cores, survey->cores), 1);
	describe_machine(recording, facts);

	/* The last sample must lie within it. */
	facts->duration_ns = (int64_t)(survey->last - replay->start) + 1;
	facts->wall_clock = MAX(replay->file->modified_ns - facts->duration_ns, 0);
	facts->created = facts->wall_clock / NS_PER_SEC;
	if (doubts_count(&replay->capture->doubts, DOUBT_INCOMPLETE))
		facts->stop_reason = STOP_ERROR;

	facts->no_switches = switches->source == SWITCHES_NONE;
	facts->no_io_waits = !switches->tracepoint;
	facts->no_preemptions =
		!switches->tracepoint &&
		release_number(or_unknown(recording->release)) < PREEMPTIONS_RELEASE;
	settings->sample_rate = facts->sample_rate;
	settings->exclude_kernel = facts->no_kernel_samples;
	settings->call_stacks = any_event_has(recording, PERF_SAMPLE_CALLCHAIN);
}

static void doubt(const struct replay *replay, enum doubt_code code, const char *text,
		  const char *remedy)
{
	doubts_add_copy(&replay->capture->doubts,
			&(struct doubt){ .code = code, .text = text, .remedy = remedy });
}

static void judge_cores(const struct replay *replay)
{
	const struct switches *switches = &replay->switches;
	struct capture *capture = replay->capture;
	int unwatched = 0, silent = 0;

	if (!switches->knows_cores) {
		doubt(replay, DOUBT_CORES,
		      switches->source == SWITCHES_NONE
			      ? "perf did not record the cores, so everything is shown on core 0"
			      : "perf did not record the cores, so each run is shown on the lowest one that was free",
		      "record with 'perf record --sample-cpu'");
		return;
	}
	for (int core = 0; switches->is_system_wide && core < capture->facts.cores; core++) {
		if (!switches_watch_core(switches, core))
			unwatched++;
		else if (!cpu_set_has(&replay->file->survey.heard_from, core))
			silent++;
	}
	if (unwatched)
		doubts_add(&capture->doubts, DOUBT_SCOPE, "perf recorded only %d of the %d cores",
			   capture->facts.cores - unwatched, capture->facts.cores);
	if (silent && switches->source != SWITCHES_NONE)
		doubts_add(&capture->doubts, DOUBT_SWITCHES,
			   "nothing shows what ran on %d of the %d cores, so they count as idle",
			   silent, capture->facts.cores);
}

static void judge_times(const struct replay *replay)
{
	const struct switches *switches = &replay->switches;
	struct capture *capture = replay->capture;

	if (replay->file->survey.lacks_times)
		doubt(replay, DOUBT_SWITCHES,
		      "perf did not record the times, so every sample is put at the start and running times are unavailable",
		      "record with 'perf record --timestamp --switch-events'");
	else if (switches->source == SWITCHES_NONE)
		doubt(replay, DOUBT_SWITCHES,
		      "perf did not record when threads started running, so running times are unavailable",
		      "record with 'perf record --switch-events'");
	else if (!switches->knows_cores && replay->file->survey.lost_in_rings)
		doubt(replay, DOUBT_GAP,
		      "perf did not say where records were lost, so times may be too long or too short",
		      "record with 'perf record --sample-cpu'");
	if (switches->strays)
		doubts_add_about(
			&capture->doubts,
			(struct doubt){ .code = DOUBT_SWITCHES,
					.remedy = "record with 'perf record --switch-events'" },
			"%" PRIu64 " of %" PRIu64
			" switches stop a thread that was not seen to start, so the time before each went to the wrong one",
			switches->strays, switches->traced);
}

/* The file has no record of these moments, and only the command line shows that there were pauses.
 */
static void judge_extent(const struct replay *replay)
{
	const struct recording *recording = &replay->file->recording;

	if (replay->capture->facts.scope == SCOPE_PROCESSES && !replay->file->survey.lacks_times)
		doubt(replay, DOUBT_EXTENT,
		      "perf does not say when it began and ended, so any sleep before the first record or after the last is missing, and loads and rates may be too high",
		      NULL);
	if (recording->command_line && strstr(recording->command_line, " --control"))
		doubt(replay, DOUBT_EXTENT,
		      "perf may have been paused, and does not say when, so a pause counts as running or waiting",
		      "record without --control");
	vec_foreach(event, &recording->events)
		if (event->overwrites)
			doubt(replay, DOUBT_SCOPE,
			      "perf overwrote its older records, so this is only the end of the run, and names may be missing",
			      NULL);
}

static void judge_stacks(struct replay *replay)
{
	stack_finder_judge(&replay->stacks, replay_images(replay), &replay->capture->doubts);
	if (replay->file->survey.has_deferred_chains)
		doubt(replay, DOUBT_STACKS,
		      "perf deferred the user's part of the call stacks, and that is not read",
		      "record without 'defer' in --call-graph");
	vec_foreach(event, &replay->file->recording.events)
		if ((event->attr.sample_type & PERF_SAMPLE_BRANCH_STACK) &&
		    event->attr.exclude_callchain_user)
			doubt(replay, DOUBT_STACKS,
			      "call stacks that come with branch records are not read",
			      "record with 'perf record --call-graph dwarf' alone");
}

static void judge_modes(const struct replay *replay)
{
	bool sees_kernel = false;

	vec_foreach(event, &replay->file->recording.events)
		sees_kernel |= !event_is_dummy(event) && !event->attr.exclude_kernel;
	if (!sees_kernel)
		doubt(replay, DOUBT_USER_SPACE, "perf sampled only in user space", NULL);
	else if (replay->capture->facts.no_kernel_samples)
		doubt(replay, DOUBT_SAMPLING,
		      "the samples are of user space only, unlike another event",
		      "--measure chooses the event");
}

void judge_recording(struct replay *replay)
{
	struct capture *capture = replay->capture;
	uint64_t unread = replay->file->survey.unplaced + replay->unparsed;

	if (unread)
		doubts_add(
			&capture->doubts, DOUBT_UNREAD,
			"%" PRIu64
			" of perf's records are left out, being damaged or of no event, time or core",
			unread);
	judge_modes(replay);
	judge_times(replay);
	judge_cores(replay);
	waits_judge(&replay->waits, capture);
	judge_extent(replay);
	judge_stacks(replay);
	measures_judge(&replay->measures, &capture->doubts);
}

/* What a plain "perf record" always lacks is told by the reports that it touches. */
static bool is_worth_telling(const struct replay *replay, const struct doubt *found)
{
	return found->code != DOUBT_CORES && found->code != DOUBT_USER_SPACE &&
	       (found->code != DOUBT_SWITCHES || !replay->capture->facts.no_switches);
}

void tell_of_recording(const struct replay *replay, const char *name)
{
	const struct capture *capture = replay->capture;
	const struct measures *measures = &replay->measures;
	uint64_t lost = losses_total(&capture->losses).lost;
	uint64_t wakeups = replay->waits.wakeup_count;
	struct buffer line = { 0 };

	if (measures->sampled_name)
		buffer_printf(&line, "%" PRIu64 " sample%s of %s", measures->samples,
			      measures->samples == 1 ? "" : "s", measures->sampled_name);
	if (capture->facts.counters.count) {
		buffer_join(&line, ", ", "");
		buffer_printf(&line, "%zu event%s for --measure", capture->facts.counters.count,
			      capture->facts.counters.count == 1 ? "" : "s");
	}
	buffer_join(&line, ", ", capture->settings.call_stacks ? "call stacks" : "no call stacks");
	buffer_join(&line, ", ", capture->facts.no_switches ? "no switches" : "switches");
	if (wakeups)
		buffer_printf(&line, ", %" PRIu64 " wake-up%s", wakeups, wakeups == 1 ? "" : "s");
	buffer_join(&line, ", ", format_duration(capture->facts.duration_ns).text);
	cli_note("read %s as perf's recording: %s", name, buffer_text(&line));
	buffer_free(&line);
	if (lost)
		cli_warn("perf lost %" PRIu64 " record%s", lost, lost == 1 ? "" : "s");
	vec_foreach(found, &capture->doubts.all) {
		if (!is_worth_telling(replay, found))
			continue;
		cli_warn("%s", found->text);
		if (found->remedy)
			cli_hint("%s", found->remedy);
	}
}
