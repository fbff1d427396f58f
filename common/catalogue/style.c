#include "catalogue/style.h"

#include "util/number.h"
#include "util/text.h"

#include <math.h>

static const char *const classes[] = { "delta", "incident", "absolute", "activity", "constant" };
static const char *const displays[] = { "accumulate", "hertz", "maximum", "minimum", "average" };

/* Only the values that differ from the protocol's defaults. */
static const struct chart_attribute {
	unsigned flag;
	const char *name, *value;
} chart_attributes[] = {
	{ .flag = CHART_PERCENTAGE, .name = "percentage", .value = "yes" },
	{ .flag = CHART_AVERAGE_CORES, .name = "average_cores", .value = "yes" },
	{ .flag = CHART_AVERAGE_SELECTION, .name = "average_selection", .value = "yes" },
	{ .flag = CHART_BAR, .name = "rendering_type", .value = "bar" },
	{ .flag = CHART_LINE, .name = "rendering_type", .value = "line" },
	{ .flag = CHART_OVERLAY, .name = "series_composition", .value = "overlay" },
	{ .flag = CHART_LOG10, .name = "series_composition", .value = "log10" },
};

struct counter_style style_plain(const char *title, const char *name)
{
	return (struct counter_style){
		.title = title, .name = name, .units = "", .description = "", .multiplier = 1
	};
}

char *style_spec(const struct counter_style *style)
{
	char *spec = xasprintf("%s:%s", style->title, style->name);

	for (char *space = spec; (space = strchr(space, ' '));)
		*space = '-';
	return spec;
}

const char *style_class_name(const struct counter_style *style)
{
	return classes[style->class];
}

const char *style_display_name(const struct counter_style *style)
{
	return displays[style->display];
}

static void read_text(const xmlNode *event, const char *name, const char **text, struct pool *pool)
{
	const char *value = xml_get(event, name);

	if (value)
		*text = pool_strdup(pool, value);
}

static int read_choice(const xmlNode *event, const char *name, const char *const words[5],
		       int *choice, struct error *error)
{
	const char *value = xml_get(event, name);

	*choice = value ? text_choose(value, words, 5) : -1;
	if (!value || !*value || *choice >= 0)
		return 0;
	error_set(error, "%s=\"%s\" is not %s, %s, %s, %s or %s", name, value, words[0], words[1],
		  words[2], words[3], words[4]);
	return xml_fail_at(event, error);
}

static int read_factor(const xmlNode *event, const char *name, double *factor, struct error *error)
{
	const char *value = xml_get(event, name);
	char *end;

	*factor = 1;
	if (!value || !*value)
		return 0;
	*factor = strtod(value, &end);
	if (!*end && isfinite(*factor) && *factor != 0)
		return 0;
	error_set(error, "%s=\"%s\" is not a number such as 1024 or 0.001", name, value);
	return xml_fail_at(event, error);
}

/* No figure depends on these, so a value that is not known is passed over. */
static void read_chart(struct counter_style *style, const xmlNode *event)
{
	const char *colour = xml_get(event, "color");
	int64_t number;

	array_foreach(attribute, chart_attributes) {
		const char *value = xml_get(event, attribute->name);
		bool is_yes = false;

		if (value && parse_boolean(value, &is_yes) && is_yes)
			value = "yes";
		if (value && text_equal_nocase(value, attribute->value))
			style->chart |= attribute->flag;
	}
	if (colour && parse_integer(colour, 0, UINT32_MAX, &number)) {
		style->has_colour = true;
		style->colour = (uint32_t)number;
	}
}

/* Files from before gator 5.18 have no class, and imply it. */
static enum counter_class implied_class(bool derived, int display)
{
	if (derived)
		return CLASS_ACTIVITY;
	return display >= DISPLAY_MAXIMUM ? CLASS_ABSOLUTE : CLASS_DELTA;
}

static enum counter_display implied_display(enum counter_class class)
{
	if (class == CLASS_ACTIVITY)
		return DISPLAY_AVERAGE;
	return class >= CLASS_ABSOLUTE ? DISPLAY_MAXIMUM : DISPLAY_ACCUMULATE;
}

int style_read(struct counter_style *style, const xmlNode *event, struct pool *pool,
	       struct error *error)
{
	int class, display;
	double multiplier, divisor;

	read_text(event, "title", &style->title, pool);
	read_text(event, "name", &style->name, pool);
	read_text(event, "units", &style->units, pool);
	read_text(event, "description", &style->description, pool);
	read_chart(style, event);
	if (read_choice(event, "class", classes, &class, error) < 0 ||
	    read_choice(event, "display", displays, &display, error) < 0 ||
	    read_factor(event, "multiplier", &multiplier, error) < 0 ||
	    read_factor(event, "modifier", &divisor, error) < 0 ||
	    xml_get_boolean(event, "per_cpu", &style->per_cpu, error) < 0 ||
	    xml_get_boolean(event, "derived", &style->derived, error) < 0)
		return -1;
	style->class =
		class >= 0 ? (enum counter_class)(class) : implied_class(style->derived, display);
	style->display =
		display >= 0 ? (enum counter_display)display : implied_display(style->class);
	style->multiplier = multiplier / divisor;
	return 0;
}

void style_write(const struct counter_style *style, xmlNode *event)
{
	xml_set(event, "title", style->title);
	xml_set(event, "name", style->name);
	xml_set(event, "class", style_class_name(style));
	xml_set(event, "display", style_display_name(style));
	xml_set_boolean(event, "per_cpu", style->per_cpu);
	if (*style->units)
		xml_set(event, "units", style->units);
	if (style->multiplier != 1)
		xml_set(event, "multiplier", format_real(style->multiplier).text);
	if (style->derived)
		xml_set_boolean(event, "derived", true);
	array_foreach(attribute, chart_attributes)
		if (style->chart & attribute->flag)
			xml_set(event, attribute->name, attribute->value);
	if (style->has_colour)
		xml_setf(event, "color", "0x%08" PRIx32, style->colour);
	xml_set(event, "description", style->description);
}
