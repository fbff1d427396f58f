#include "gator-dump/reports/strips.h"

#include "util/number.h"
#include "util/text.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LEVELS      9
#define PEAK_WIDTH  12
#define LABEL_LEAST 12
#define LABEL_MOST  36

static const char *const blocks[LEVELS] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
static const char *const ascii[LEVELS] = { " ", ".", ":", "-", "=", "+", "*", "#", "@" };

/* A serial console reports no size. */
static size_t line_width(void)
{
	const char *stated = getenv("COLUMNS");
	struct winsize window;
	int64_t columns = 80;

	if (!stated || !parse_integer(stated, 1, 10000, &columns))
		if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
			columns = window.ws_col;
	return MAX(columns, 40);
}

static size_t label_width(void)
{
	return MIN(MAX(line_width() * 3 / 8 - 2, LABEL_LEAST), LABEL_MOST);
}

size_t strips_room(void)
{
	return line_width() - label_width() - PEAK_WIDTH - strlen("|| ");
}

static bool terminal_takes_utf8(void)
{
	locale_t locale = isatty(STDOUT_FILENO) ? newlocale(LC_CTYPE_MASK, "", NULL) : NULL;
	bool takes = locale && text_equal(nl_langinfo_l(CODESET, locale), "UTF-8");

	if (locale)
		freelocale(locale);
	return takes;
}

/* Text that is too long loses its middle, since its end tells cores and threads apart. */
static void print_fitted(const char *text, size_t width)
{
	struct buffer printable = { 0 };

	text_add_printable(&printable, text);

	size_t length = text_width(buffer_text(&printable)), cut = width / 2, seen = 0;

	for (const char *c = printable.data; *c; c++) {
		bool starts_character = (*c & 0xc0) != 0x80;

		seen += starts_character;
		if (length <= width || seen < cut || seen > cut + length - width)
			putchar(*c);
		else if (seen == cut && starts_character)
			putchar('~');
	}
	printf("%*s", (int)(width - MIN(length, width)), "");
	buffer_free(&printable);
}

struct scale {
	double floor, peak;
};

static struct scale scale_of(const struct binning *binning, const struct series *series)
{
	struct scale scale = { .floor = 0, .peak = series->is_activity ? 100 : 0 };

	for (size_t i = 0; i < binning->count; i++) {
		scale.floor = fmin(scale.floor, series_value(binning, series, i));
		scale.peak = fmax(scale.peak, series_value(binning, series, i));
	}
	return scale;
}

static void print_peak(double peak, const char *units)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	size_t prefix = 0;
	struct buffer text = { 0 };

	for (; peak >= 9999.5 && prefix + 1 < ARRAY_SIZE(prefixes); prefix++)
		peak /= 1000;
	if (text_equal(units, "B") || text_equal(units, "Hz"))
		buffer_printf(&text, "%.4g %s%s", peak, prefixes[prefix], units);
	else
		buffer_printf(&text, "%.4g%s%s%s", peak, prefixes[prefix], *units ? " " : "",
			      units);
	print_fitted(buffer_text(&text), MIN(text_width(buffer_text(&text)), PEAK_WIDTH));
	buffer_free(&text);
}

/* Where room is short a core's rows lose their title, so that their modes stay legible. */
static char *label_of(const struct series *series)
{
	if (series->thread && series->counter->figure)
		return xasprintf("%s %" PRId32 ": %s", series->thread->name, series->thread->tid,
				 series->counter->figure == PROCESS_RESIDENT
					 ? series->counter->style.title
					 : series->counter->style.name);
	if (series->thread)
		return xasprintf("%s %" PRId32, series->thread->name, series->thread->tid);
	char *label = series_label(series);

	if (!series->is_activity || series->core == NO_CORE ||
	    !text_equal(series->counter->style.title, "CPU") || text_width(label) <= label_width())
		return label;
	free(label);
	return xasprintf("%s [%" PRId32 "]", series->counter->style.name, series->core);
}

static void print_strip(const struct binning *binning, const struct series *series,
			struct scale scale, size_t first, const char *const *glyphs)
{
	char *label = label_of(series);

	print_fitted(label, label_width());
	putchar('|');
	for (size_t i = first, end = MIN(first + strips_room(), binning->count); i < end; i++) {
		double share = (series_value(binning, series, i) - scale.floor) /
			       (scale.peak - scale.floor);

		fputs(glyphs[share > 0 ? (int)fmin(ceil(share * (LEVELS - 1)), LEVELS - 1) : 0],
		      stdout);
	}
	fputs("| ", stdout);
	print_peak(scale.peak, series_units(series));
	putchar('\n');
	free(label);
}

static void print_axis(const struct binning *binning, size_t first)
{
	size_t shown = MIN(strips_room(), binning->count - first);
	struct formatted start = format_duration(bin_start(binning, first));
	struct formatted end = format_duration(bin_start(binning, first + shown));

	printf("%*s%s %*s FULL SCALE\n", (int)label_width(), "", start.text,
	       MAX((int)shown + 1 - (int)strlen(start.text), 0), end.text);
}

/* Those of the whole machine come last, under a heading. One that is unknown would look like zero.
 */
static void print_strips(const struct binning *binning, const struct scale *scales, size_t first,
			 const char *const *glyphs, bool machine_wide)
{
	bool needs_heading = machine_wide;

	for (size_t i = 0; i < binning->series.count; i++) {
		const struct series *series = binning->series.items[i];

		if (series->is_unknown ||
		    view_is_machine_wide(binning->view, series->counter) != machine_wide)
			continue;
		if (needs_heading)
			puts("These are machine-wide:");
		needs_heading = false;
		print_strip(binning, series, scales[i], first, glyphs);
	}
}

void strips_print(const struct binning *binning)
{
	const char *const *glyphs = terminal_takes_utf8() ? blocks : ascii;
	struct scale *scales = xzalloc(binning->series.count, sizeof(*scales));

	for (size_t i = 0; i < binning->series.count; i++)
		scales[i] = scale_of(binning, binning->series.items[i]);
	printf("Each column is %s. From least to most: ",
	       format_duration(binning->options.width).text);
	for (size_t i = 1; i < LEVELS; i++)
		fputs(glyphs[i], stdout);
	putchar('\n');
	for (size_t first = 0; first < binning->count; first += strips_room()) {
		putchar('\n');
		print_axis(binning, first);
		print_strips(binning, scales, first, glyphs, false);
		print_strips(binning, scales, first, glyphs, true);
	}
	free(scales);
}
