/* How a counter is named and drawn: the attributes of an <event> that a capture keeps. */
#pragma once

#include "xml/xml.h"

enum counter_class { CLASS_DELTA, CLASS_INCIDENT, CLASS_ABSOLUTE, CLASS_ACTIVITY, CLASS_CONSTANT };

enum counter_display {
	DISPLAY_ACCUMULATE,
	DISPLAY_HERTZ,
	DISPLAY_MAXIMUM,
	DISPLAY_MINIMUM,
	DISPLAY_AVERAGE,
};

/* How Streamline draws a counter. No report uses these, but a capture passes them on. */
enum {
	CHART_PERCENTAGE = 1 << 0,
	CHART_AVERAGE_CORES = 1 << 1,
	CHART_AVERAGE_SELECTION = 1 << 2,
	CHART_BAR = 1 << 3,
	CHART_LINE = 1 << 4,
	CHART_OVERLAY = 1 << 5,
	CHART_LOG10 = 1 << 6,
};

/* A style borrows its strings, none of which is NULL. */
struct counter_style {
	const char *title, *name, *units, *description;
	enum counter_class class;
	enum counter_display display;
	double multiplier; /* turns a stored value into `units` */
	bool per_cpu;
	bool derived; /* has no values: a reader works it out from switches and samples */
	unsigned chart;
	bool has_colour;
	uint32_t colour;
};

/* Returns the style of increments that have no unit. It points to `title` and `name`. */
struct counter_style style_plain(const char *title, const char *name);

/* Whether values are increments, as opposed to levels. */
static inline bool style_is_increment(const struct counter_style *style)
{
	return style->class == CLASS_DELTA || style->class == CLASS_INCIDENT;
}

/* "Title:Name" as it is easiest to type. To be freed. */
char *style_spec(const struct counter_style *style);

const char *style_class_name(const struct counter_style *style);
const char *style_display_name(const struct counter_style *style);

/* Overrides `style` with what the element states. Strings go into `pool`. */
int style_read(struct counter_style *style, const xmlNode *event, struct pool *pool,
	       struct error *error);
void style_write(const struct counter_style *style, xmlNode *event);
