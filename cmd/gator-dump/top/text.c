/* A glance as text, narrow enough for 80 columns. */
#include "util/text.h"
#include "gator-dump/reports/function-cells.h"
#include "gator-dump/top/glance.h"
#include "util/number.h"

#include <math.h>

#define USUAL_COLUMNS 80
#define NAME_WIDTH    16
#define LABEL_WIDTH   48

/* A screen has the counters side by side, as far as they fit. */
#define COUNTERS_ACROSS_MAX 4

/* A core's cell is its number, a bar in brackets and a percentage, and then a space or two. */
#define CELL_FRAME_WIDTH 13
#define BAR_WIDTH_MIN    6

static const char *format_clock(struct page *page, int64_t ns)
{
	int64_t seconds = ns / NS_PER_SEC, minutes = seconds / 60;
	int hundredths = (int)(ns % NS_PER_SEC / (10 * NS_PER_MS));
	const char *whole = minutes < 60 ? pool_printf(&page->pool, "%d", (int)minutes)
					 : pool_printf(&page->pool, "%" PRId64 ":%02d",
						       minutes / 60, (int)(minutes % 60));

	return pool_printf(&page->pool, hundredths ? "%s:%02d.%02d" : "%s:%02d", whole,
			   (int)(seconds % 60), hundredths);
}

static void add_headline(struct page *page, const struct glance *glance, const char *keys)
{
	const struct view *view = &glance->dump->view;
	const struct usage *usage = &glance->usage;
	int64_t lost = view_losses(view).lost;
	struct buffer line = { 0 };

	buffer_printf(&line, "%s  %s to %s%s",
		      page_fit(page, path_base(view->source->path), NAME_WIDTH),
		      format_clock(page, view->from), format_clock(page, view->to),
		      glance->is_last ? " (end)" : "");
	if (usage->busy_ns >= 0 && view_length(view))
		buffer_printf(&line, "  load %.2f",
			      (double)usage->busy_ns / (double)view_length(view));
	buffer_printf(&line, "  %" PRId64 " samples", usage->samples);
	if (lost >= 0)
		buffer_printf(&line, "  %" PRId64 " lost", lost);
	if (keys && line.size + strlen(keys) + 2 <= page->size.columns)
		buffer_printf(&line, "%*s", (int)(page->size.columns - line.size), keys);
	page_add_line(page, HEADLINE, buffer_text(&line));
	buffer_free(&line);
}

static void add_bar(struct buffer *line, const struct core_load *load, int64_t length, size_t width)
{
	const struct {
		char mark;
		int64_t ns;
	} parts[] = {
		{ .mark = 'u', .ns = load->user_ns },
		{ .mark = 's', .ns = load->system_ns },
		{ .mark = '#', .ns = load->user_ns < 0 ? load->running_ns : 0 },
		{ .mark = '?', .ns = load->unknown_ns },
	};
	size_t drawn = 0;
	double share = 0;

	buffer_add_text(line, " [");
	array_foreach(part, parts) {
		share += (double)MAX(part->ns, 0) / (double)MAX(length, 1);
		for (; drawn < (size_t)lround(fmin(share, 1) * (double)width); drawn++)
			buffer_add(line, &part->mark, 1);
	}
	buffer_printf(line, "%*s]", (int)(width - drawn), "");
}

static void add_core(struct buffer *line, const struct core_load *load, int64_t length,
		     size_t bar_width)
{
	buffer_printf(line, "%s%3" PRId32, line->size ? " " : "", load->core);
	if (bar_width)
		add_bar(line, load, length, bar_width);
	else
		buffer_add_text(line, ":");
	if (load->running_ns < 0 || !length || load->unknown_ns >= length)
		buffer_printf(line, "%5s", "-");
	else
		buffer_printf(line, "%4.0f%%", 100 * (double)load->running_ns / (double)length);
}

/* The more cores there are, the shorter their bars, until there are none. */
static void add_cores(struct page *page, const struct glance *glance)
{
	const struct loads *loads = &glance->loads;
	size_t columns = page->size.columns == SIZE_MAX ? USUAL_COLUMNS - 1 : page->size.columns;
	size_t count = loads->cores.count;
	size_t across = MAX((count + CORE_ROWS - 1) / CORE_ROWS, 2);
	size_t cell = (columns + 1) / across;
	size_t bar = cell >= CELL_FRAME_WIDTH + BAR_WIDTH_MIN ? cell - CELL_FRAME_WIDTH : 0;
	struct buffer line = { 0 };

	if (!bar)
		across = MAX((columns + 1) / strlen(" 100: 100%"), 1);
	for (size_t i = 0; i < count; i++) {
		add_core(&line, &loads->cores.items[i], view_length(&glance->dump->view), bar);
		if ((i + 1) % across && i + 1 < count)
			continue;
		page_add_line(page, CORES, buffer_text(&line));
		line.size = 0;
	}
	buffer_free(&line);
}

static size_t count_rows(const struct page *page, const struct glance *glance, size_t count)
{
	return dump_rows(glance->dump, count,
			 page->size.rows == SIZE_MAX ? GLANCE_ROWS : page->size.rows);
}

static void add_threads(struct page *page, const struct glance *glance)
{
	static const struct table_column columns[] = {
		{ .heading = "PID" },
		{ .heading = "TID" },
		{ .heading = "THREAD", .alignment = ALIGN_LEFT },
		{ .heading = "CPU" },
		{ .heading = "RUNNABLE" },
		{ .heading = "SWITCHES" },
		{ .heading = "PROCESS", .alignment = ALIGN_LEFT },
	};
	struct table *table = page_open_table(page, THREADS, columns, ARRAY_SIZE(columns));
	double length = (double)view_length(&glance->dump->view);
	size_t rows = count_rows(page, glance, glance->usage.threads.count);

	vec_foreach(row, &glance->usage.threads) {
		int64_t running = row->time[SPAN_RUNNING], runnable = row->time[SPAN_RUNNABLE];

		if (thread_is_idle(row->thread) || !rows)
			continue;
		rows--;
		table_integer(table, row->thread->pid);
		table_integer(table, row->thread->tid);
		table_text(table, page_fit(page, row->thread->name, NAME_WIDTH));
		table_percent(table, (double)running, running < 0 ? 0 : length);
		table_percent(table, (double)runnable, runnable < 0 ? 0 : length);
		table_integer_or_null(table, row->switches, !glance->dump->view.facts->no_switches);
		table_text(table, page_fit(page, row->thread->leader->name, SIZE_MAX));
	}
	table_close(table);
}

static void add_functions(struct page *page, const struct glance *glance)
{
	static const struct table_column columns[] = {
		{ .heading = "SAMPLES" },
		{ .heading = "SELF" },
		{ .heading = "TOTAL" },
		{ .heading = "IMAGE", .alignment = ALIGN_LEFT },
		{ .heading = "FUNCTION", .alignment = ALIGN_LEFT },
	};
	const function_counts *counts = &glance->functions;
	struct table *table = page_open_table(page, FUNCTIONS, columns, ARRAY_SIZE(columns));
	function_list functions = { 0 };
	struct labels labels;
	double whole = 0;

	vec_foreach(count, counts) {
		whole += (double)count->self;
		vec_push(&functions, count->function);
	}
	labels_make(&labels, &functions, dump_label_style(glance->dump));
	for (size_t i = 0; i < count_rows(page, glance, counts->count); i++) {
		const struct function_count *count = &counts->items[i];

		table_integer(table, count->self);
		table_percent(table, (double)count->self, whole);
		table_percent(table, (double)count->total, whole);
		table_text(table, page_fit(page, count->function->image, NAME_WIDTH));
		table_printf(table, "%s%s", page_fit(page, labels.texts[i], SIZE_MAX),
			     inlining_mark(count->inlining));
	}
	table_close(table);
	labels_free(&labels);
	vec_free(&functions);
}

/* Three or four digits are enough to watch. */
static const char *format_reading(struct page *page, const struct series *series, double value,
				  bool is_rate)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T" };
	const char *units = page_fit(page, series_units(series), NAME_WIDTH);
	size_t step = 0;

	if (!isfinite(value))
		return "-";
	if (series->is_activity)
		return pool_printf(&page->pool, "%.1f%%", value);
	for (; fabs(value) >= (step ? 1e3 : 1e4) && step + 1 < ARRAY_SIZE(prefixes); step++)
		value /= 1e3;
	return pool_printf(&page->pool, "%.4g%s%s%s%s", value, *units ? " " : "", prefixes[step],
			   units, is_rate ? "/s" : "");
}

struct counter_cells {
	const char *label, *mean, *most;
};

static struct counter_cells describe_counter(struct page *page, const struct binning *binning,
					     const struct series *series)
{
	struct series_summary summary = series_summarise(binning, series);
	bool is_rate = !isnan(summary.total);
	char *label = series_label(series);
	struct counter_cells cells = {
		.label = pool_printf(&page->pool, "%s%s", page_fit(page, label, LABEL_WIDTH),
				     view_is_machine_wide(binning->view, series->counter) ? "*"
											  : ""),
		.mean = format_reading(page, series, summary.mean, is_rate),
		.most = format_reading(page, series, summary.high, is_rate),
	};

	free(label);
	return cells;
}

static void add_counter_table(struct page *page, const struct counter_cells *cells, size_t count,
			      size_t across, const char *heading)
{
	struct table_column columns[3 * COUNTERS_ACROSS_MAX];
	size_t rows = (count + across - 1) / across;

	for (size_t i = 0; i < across; i++) {
		columns[3 * i] = (struct table_column){ .heading = i ? "" : heading,
							.alignment = ALIGN_LEFT };
		columns[3 * i + 1] = (struct table_column){ .heading = "MEAN" };
		columns[3 * i + 2] = (struct table_column){ .heading = across > 1 ? NULL : "MOST" };
	}

	struct table *table = page_open_table(page, COUNTERS, columns, 3 * across);

	for (size_t i = 0; i < rows * across; i++) {
		table_text(table, i < count ? cells[i].label : "");
		table_text(table, i < count ? cells[i].mean : "");
		table_text(table, i < count ? cells[i].most : "");
	}
	table_close(table);
}

static void add_counters(struct page *page, const struct binning *binning)
{
	VEC(struct counter_cells) cells = { 0 };
	const char *heading = "COUNTER";
	size_t label_width = 0, across = 1;

	vec_foreach(series, &binning->series) {
		const char *label =
			vec_push(&cells, describe_counter(page, binning, *series))->label;

		if (view_is_machine_wide(binning->view, (*series)->counter))
			heading = "COUNTER (* machine-wide)";
		label_width = MAX(label_width, MAX(strlen(label), strlen(heading)));
	}
	if (page->size.rows != SIZE_MAX)
		across = (page->size.columns + 2) / (label_width + strlen("  999.9 MB/s  "));
	across = MAX(MIN(MIN(across, COUNTERS_ACROSS_MAX), cells.count), 1);
	add_counter_table(page, cells.items, cells.count, across, heading);
	vec_free(&cells);
}

static bool is_of_the_moment(const struct doubt *doubt)
{
	return doubt->code == DOUBT_LOSS || doubt->code == DOUBT_GAP ||
	       doubt->code == DOUBT_THROTTLED || doubt->code == DOUBT_DAMAGE;
}

/* There may be room for only one or two, and the others have been there all along. */
static void add_doubts(struct page *page, const struct glance *glance, bool of_the_moment)
{
	vec_foreach(doubt, &glance->dump->view.doubts.all)
		if (is_of_the_moment(doubt) == of_the_moment && doubt_touches(doubt))
			page_add_line(page, DOUBTS, pool_printf(&page->pool, "! %s", doubt->text));
}

void glance_add_text(struct buffer *out, const struct glance *glance, struct remarks remarks,
		     struct text_size size)
{
	struct page page = { .size = size };

	if (remarks.notice)
		page_add_line(&page, DOUBTS, pool_printf(&page.pool, "! %s", remarks.notice));
	if (glance) {
		add_headline(&page, glance, remarks.keys);
		add_cores(&page, glance);
		add_threads(&page, glance);
		add_functions(&page, glance);
		add_counters(&page, &glance->counters);
		add_doubts(&page, glance, true);
		add_doubts(&page, glance, false);
	}
	page_close(&page, out);
}
