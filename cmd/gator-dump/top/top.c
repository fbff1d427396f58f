/* The live view: follows a capture, and shows a window of it at each interval of its time. */
#include "apc/follower.h"
#include "cli/cli.h"
#include "gator-dump/analysis/recent.h"
#include "gator-dump/output.h"
#include "gator-dump/reports.h"
#include "gator-dump/top/await.h"
#include "gator-dump/top/glance.h"
#include "gator-dump/top/terminal.h"
#include "util/clock.h"

#include <stdio.h>
#include <unistd.h>

#define DEFAULT_INTERVAL_NS NS_PER_SEC
#define DEFAULT_WINDOW_NS   (3 * NS_PER_SEC)

/* How often the capture is looked at. */
#define LOOK_NS (100 * NS_PER_MS)

/* A counter's next reading says how much it grew at the end of a window. */
#define READ_AHEAD_NS NS_PER_SEC

enum medium {
	MEDIUM_STREAM, /* gets every window, at once */
	MEDIUM_PLAIN_TERMINAL,
	MEDIUM_SCREEN,
};

enum progress { NO_WINDOW, NEW_WINDOW, LAST_WINDOW, NO_MORE_WINDOWS };

struct top {
	const struct options *options;
	int64_t interval, width; /* between windows, and of each */
	enum medium medium;

	struct apc_follower *follower;
	enum recording recording;
	struct recent recent;
	int64_t reached; /* all is known before this */

	struct filter window; /* the latest; it is empty until there is one */
	struct dump dump;     /* whose view is open only while a window is shown */
	struct doubts symbols_doubts;
	bool has_matched; /* some thread, in some window */
};

static bool has_window(const struct top *top)
{
	return top->window.from < top->window.to;
}

static const struct capture *capture_of(const struct top *top)
{
	return apc_follower_source(top->follower)->capture;
}

static void open_view(struct top *top)
{
	struct dump *dump = &top->dump;
	const struct event_source *source = recent_source(
		&top->recent, apc_follower_source(top->follower), top->window.from, top->reached);

	top->recent.source.path = dump->opened.source.path;
	view_open(&dump->view, source, &top->window);
	if (dump->symbols)
		symbols_refresh(dump->symbols);
	else
		dump_find_symbols(dump, source, &top->symbols_doubts);
	top->has_matched |= view_has_any_thread(&dump->view);
}

/* What is holding things up, or NULL. */
static const char *notice_of(enum recording recording)
{
	if (recording == RECORDING_IS_BUFFERED)
		return "the recorder's --buffer-mode is not streaming, so data comes only at the end";
	if (recording == RECORDING_IS_SILENT)
		return "nothing is being written; the recorder may be stopped or held up";
	return NULL;
}

static void show_text(const struct top *top, const struct glance *glance)
{
	struct text_size size = { .columns = SIZE_MAX, .rows = SIZE_MAX };
	const char *notice = top->medium == MEDIUM_SCREEN ? notice_of(top->recording) : NULL;
	struct buffer text = { 0 };

	if (!notice && !glance)
		notice = "waiting for the first interval to be recorded";
	else if (!notice && !view_has_any_thread(&top->dump.view))
		notice = "no thread matches the filter";
	if (top->medium != MEDIUM_STREAM)
		size = terminal_size();

	/* The blank line after a block, and the line that the cursor is then on. */
	if (top->medium == MEDIUM_PLAIN_TERMINAL && size.rows > 2)
		size.rows -= 2;
	glance_add_text(&text, glance,
			(struct remarks){ .notice = notice,
					  .keys = terminal_has_keys() ? "q quits" : NULL },
			size);
	if (top->medium == MEDIUM_SCREEN)
		terminal_draw(buffer_text(&text));
	else
		printf("%s\n", buffer_text(&text));
	buffer_free(&text);
}

/* The figures are worked out afresh each time, so that nothing points into what has moved since. */
static void show(struct top *top)
{
	struct glance glance;

	if (!has_window(top)) {
		show_text(top, NULL);
		return;
	}
	open_view(top);
	glance_take(&glance, &top->dump, !recording_is_over(top->recording));
	vec_foreach(doubt, &top->symbols_doubts.all)
		doubts_add_copy(&top->dump.view.doubts, doubt);
	if (top->options->format == TABLE_JSON)
		glance_print_json(&glance);
	else
		show_text(top, &glance);
	glance_free(&glance);
	view_close(&top->dump.view);
}

/* INT64_MAX while nobody knows. */
static int64_t end_of_capture(const struct top *top)
{
	int64_t duration = capture_of(top)->facts.duration_ns;

	return recording_is_over(top->recording) && duration >= 0 ? duration : INT64_MAX;
}

/* As in any report, a range that reaches the end of the capture has its last moment too. */
static void set_window(struct top *top, int64_t from, int64_t to)
{
	top->window.from = MAX(from, top->options->filter.from);
	top->window.to = to == end_of_capture(top) ? INT64_MAX : to;
}

/* Moves on by an interval if that has been written. With `skips`, it moves as far as it can. */
static enum progress advance(struct top *top, bool skips)
{
	const struct filter *range = &top->options->filter;
	int64_t previous = has_window(top) ? top->window.to : range->from;
	int64_t next = add_saturating(previous, top->interval);
	int64_t goal = skips ? range->to : MIN(next, range->to);

	top->reached = apc_follower_read(top->follower, add_saturating(goal, READ_AHEAD_NS),
					 top->recent.depth);

	int64_t end = MIN(range->to, end_of_capture(top));

	if (top->reached >= end && (skips || next >= end)) {
		if (end <= previous)
			return NO_MORE_WINDOWS;
		set_window(top, (skips ? end : next) - top->width, end);
		return LAST_WINDOW;
	}
	if (top->reached < next)
		return NO_WINDOW;
	if (skips)
		next = top->reached - (top->reached - next) % top->interval;
	set_window(top, next - top->width, next);
	return NEW_WINDOW;
}

static void look(struct top *top)
{
	enum recording before = top->recording;

	top->recording = apc_follower_look(top->follower);
	if (top->medium != MEDIUM_SCREEN && top->recording != before && notice_of(top->recording))
		cli_note("%s", notice_of(top->recording));
}

/* Returns false if the user has quit. */
static bool pause_until(struct top *top, int64_t deadline)
{
	do {
		enum terminal_news news =
			terminal_wait(MAX(deadline - clock_ns(CLOCK_MONOTONIC), 0));

		if (news == TERMINAL_QUIT)
			return false;
		if (news == TERMINAL_NEEDS_DRAWING)
			show(top);
	} while (clock_ns(CLOCK_MONOTONIC) < deadline);
	return true;
}

/* The last window is printed on the ordinary screen, where it stays. */
static void finish(struct top *top, enum progress progress)
{
	bool was_drawn = top->medium == MEDIUM_SCREEN;

	terminal_give_back();
	if (was_drawn)
		top->medium = MEDIUM_PLAIN_TERMINAL;
	if (progress == LAST_WINDOW || (was_drawn && has_window(top)))
		show(top);
}

/*
 * With --from, a person sees the past at its own pace. Without it, they see only the present, and
 * so does a stream as it joins. Returns whether it came to the end.
 */
static bool follow(struct top *top)
{
	bool replays = top->options->has_from, is_watched = top->medium != MEDIUM_STREAM;
	enum progress progress = advance(top, !replays);
	enum recording drawn = top->recording;

	if (is_watched && progress < LAST_WINDOW)
		terminal_take(top->medium == MEDIUM_SCREEN);
	while (progress < LAST_WINDOW) {
		int64_t pause = LOOK_NS, now = clock_ns(CLOCK_MONOTONIC);

		if (progress == NEW_WINDOW ||
		    (top->medium == MEDIUM_SCREEN && drawn != top->recording))
			show(top);
		drawn = top->recording;
		if (progress == NEW_WINDOW && !is_watched)
			pause = 0;
		else if (progress == NEW_WINDOW && replays)
			pause = top->interval;
		if (!cli_flush_stdout() || !pause_until(top, now + pause))
			return false;
		look(top);
		progress = advance(top, is_watched && !replays);
	}
	finish(top, progress);
	return true;
}

static void open_capture(struct top *top)
{
	const struct options *options = top->options;
	struct opened *opened = &top->dump.opened;
	struct error error;

	if (opened_unzip(opened, options->capture, true, &error) < 0)
		cli_die(&error);
	if (!opened->unzipped.folder)
		await_capture(opened->folder);
	top->follower = apc_follower_open(opened->folder, opened->unzipped.folder,
					  recent_sink(&top->recent), &error);
	if (!top->follower) {
		if (access(options->capture, F_OK) < 0)
			error_set_remedy(
				&error,
				"a capture's name ends in .apc, and --keep-last makes none until a snapshot");
		opened_restate_error(opened, &error);
		cli_die(&error);
	}
	if (!opened->unzipped.folder)
		opened->folder = opened->source.path = apc_follower_source(top->follower)->path;
	top->dump.search.folder = opened->folder;
}

static enum medium choose_medium(const struct options *options)
{
	if (options->format != TABLE_TEXT || !isatty(STDOUT_FILENO))
		return MEDIUM_STREAM;
	return terminal_can_draw() ? MEDIUM_SCREEN : MEDIUM_PLAIN_TERMINAL;
}

static int conclude(struct top *top)
{
	const struct filter *range = &top->options->filter;
	struct error failure = *apc_follower_failure(top->follower);

	cli_flush_stdout();
	if (!has_window(top) && range->from)
		dump_warn_of_late_start(end_of_capture(top));
	dump_warn_of_absent_cores(range, &capture_of(top)->facts);
	if (has_window(top) && !top->has_matched && top->options->format == TABLE_JSON)
		cli_warn("no thread matched the filter");

	/* On a small screen they would push the last window out of sight. */
	if (top->dump.symbols && top->medium == MEDIUM_STREAM)
		vec_foreach(hint, symbols_hints(top->dump.symbols))
			cli_hint("%s", *hint);
	if (top->recording != RECORDING_FAILED || range->to <= top->reached)
		return EXIT_SUCCESS;
	opened_restate_error(&top->dump.opened, &failure);
	cli_report(&failure);
	return EXIT_FAILURE;
}

int report_top(const struct options *options)
{
	struct top top = { .options = options,
			   .interval = options->interval_ns ? options->interval_ns
							    : DEFAULT_INTERVAL_NS,
			   .window = options->filter,
			   .dump = { .options = options, .search = options->search } };

	top.width = options->window_ns ? options->window_ns : MAX(top.interval, DEFAULT_WINDOW_NS);
	top.recent.depth = top.width + top.interval + READ_AHEAD_NS;
	top.window.to = top.window.from;
	open_capture(&top);
	if (options->output)
		output_stream(options->output, options);
	top.medium = choose_medium(options);
	look(&top);

	int status = follow(&top) ? conclude(&top) : EXIT_SUCCESS;

	terminal_give_back();
	if (top.dump.symbols)
		symbols_free(top.dump.symbols);
	doubts_free(&top.symbols_doubts);
	apc_follower_close(top.follower);
	recent_free(&top.recent);
	opened_close(&top.dump.opened);
	return status;
}
