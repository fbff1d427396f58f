#include "gator-convert/remarks.h"

#include "gator-convert/decimal.h"

#define REMARK_MAX_BYTES 512

/* Word for word, with C for the core, N for the count, and * for anything that follows. */
static const char *const losses[] = {
	/* The kernel */
	"cpu C lost N events",
	"cpu C lost events",
	/* trace-cmd */
	"cpu C N events dropped",
	"cpu C events dropped",
	/* perf sched timehist */
	"lost N events on cpu C",
	/* Babeltrace */
	"tracer discarded N events between *",
	/* A tracer of the user's own */
	"N events lost",
	"N events dropped",
	"lost N events",
	"dropped N events",
	"events lost N",
	"events dropped N",
	"lost events N",
	"dropped events N",
};

static bool is_in_word(char c)
{
	return is_letter(c) || is_digit(c) || (c & 0x80);
}

/* Empty at the end of the line. */
static struct slice take_word(struct slice *rest)
{
	while (rest->size && !is_in_word(*rest->data))
		*rest = slice_from(*rest, 1);

	const char *start = rest->data;

	while (rest->size && is_in_word(*rest->data))
		*rest = slice_from(*rest, 1);
	return slice_between(start, rest->data);
}

static bool is_among(struct slice word, const char *list)
{
	return word.size && text_has_word(list, word_of(word).text);
}

/* Takes a statement of the unit off the front of the line. */
static const struct time_unit *take_statement(struct slice *line)
{
	static const char subjects[] = "time times timestamp timestamps ts unit units timeunit "
				       "timeunits timescale timebase";
	static const char links[] = "all the of are is in given measured stamp stamps values";
	bool has_subject = false;
	struct slice word;

	while (word = take_word(line), is_among(word, subjects) || is_among(word, links))
		has_subject |= is_among(word, subjects);
	return has_subject ? time_unit_named(word) : NULL;
}

const struct time_unit *remark_unit(struct slice line)
{
	const struct time_unit *unit = take_statement(&line);
	struct slice word = take_word(&line);

	/* As in "microseconds (us)" and "us since boot". */
	if (time_unit_named(word) == unit && unit)
		word = take_word(&line);
	if (slice_is(word, "since") && take_word(&line).size)
		word = take_word(&line);
	return word.size ? NULL : unit;
}

const struct time_unit *remark_unit_within(struct slice line)
{
	const struct time_unit *unit = NULL;

	while (!unit && line.size && line.size <= REMARK_MAX_BYTES)
		unit = take_statement(&line);
	return unit;
}

static bool is_loss(struct slice line, struct slice form, uint64_t *core, uint64_t *count)
{
	uint64_t figures[] = { *core, *count };

	while (form.size && *form.data != '*') {
		struct slice wanted = slice_take(&form, ' '), word = take_word(&line);

		if (wanted.size == 1) {
			if (!decimal_parse_whole(word, 0, &figures[*wanted.data == 'N']))
				return false;
		} else if (!slice_is(word, word_of(wanted).text) &&
			   !(slice_is(wanted, "events") && slice_is(word, "event"))) {
			return false;
		}
	}
	if (!form.size && take_word(&line).size)
		return false;
	*core = figures[0];
	*count = figures[1];
	return true;
}

/* A console puts its time, level or module before a message, as in "[ 1.5] <wrn> trace: ". */
static bool take_label(struct slice *line)
{
	for (size_t i = 0; i + 1 < line->size; i++)
		if (is_one_of(line->data[i], ":]>") && line->data[i + 1] == ' ') {
			*line = slice_from(*line, i + 2);
			return true;
		}
	return false;
}

bool remark_loss(struct slice line, uint64_t *core, uint64_t *count)
{
	line = slice_trim(line);
	if (!line.size || line.size > REMARK_MAX_BYTES ||
	    !(slice_find(line, "vent") || slice_find(line, "VENT")))
		return false;

	bool may_have_label = !is_comment(line);

	do {
		array_foreach(form, losses)
			if (is_loss(line, slice_of(*form), core, count))
				return true;
	} while (may_have_label && take_label(&line));
	return false;
}
