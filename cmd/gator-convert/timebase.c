#include "gator-convert/timebase.h"

#include "apc/pack.h"
#include "util/number.h"

/*
 * A time is stray if it lies so many times the length of the rest away from it. One that is in
 * order may only follow a long sleep, so it must be much further, and more than an hour away.
 */
#define MISPLACED_STRAY_FACTOR 4
#define ORDERLY_STRAY_FACTOR   1000
#define ORDERLY_STRAY_NS       (3600 * NS_PER_SEC)

/* A leap in order among many times may be a long sleep too, unless it is as long as this. */
#define LEAP_NS     (NS_PER_SEC * 3600 * 24 * 30)
#define LEAP_FACTOR 10

static bool parse(struct slice text, char mark, struct decimal *number,
		  const struct time_unit **own)
{
	*own = NULL;
	if (text.size > 2 && *text.data == '[' && text.data[text.size - 1] == ']')
		text = slice_trim((struct slice){ .data = text.data + 1, .size = text.size - 2 });
	if (decimal_parse(text, mark, number) &&
	    (!number->suffix.size || (*own = time_unit_named(number->suffix))))
		return true;
	*own = &seconds;
	return decimal_parse_clock(text, number);
}

bool is_timestamp(struct slice text)
{
	const struct time_unit *unit;
	struct decimal number;

	return parse(text, 0, &number, &unit);
}

/*
 * Whatever pads a fraction with zeros, as in 1,500, would also write 5 as 5,000. So a plain 5
 * beside it shows that the comma is between thousands. A point is doubted only where semicolons
 * separate the cells, as they do when a spreadsheet's decimal mark is the comma.
 */
void timebase_choose_mark(struct timebase *base, char separator)
{
	const struct time_spelling *expected = &base->expected;
	bool is_grouped = expected->has_doubtful_zero && expected->has_unmarked;

	base->mark =
		base->options->decimal_mark ? base->options->decimal_mark : expected->proven_mark;
	if (base->mark)
		return;
	if (expected->doubtful_mark == ',' && is_grouped)
		base->mark = '.';
	else if (separator == ';')
		base->mark = expected->doubtful_mark == '.' && !is_grouped ? '.' : ',';
	base->is_mark_guessed = base->mark;
}

static void note_spelling(struct timebase *base, const struct decimal *number)
{
	struct time_spelling *seen = &base->seen;

	seen->has_fractions |= number->billionths != 0;
	base->rounded |= number->is_rounded;
	if (number->proven_mark) {
		seen->proven_mark = number->proven_mark;
	} else if (number->doubtful_mark) {
		seen->doubtful_mark = number->doubtful_mark;
		seen->has_doubtful_zero |= number->ends_in_zero;
		if (base->is_mark_guessed && !number->has_point)
			base->guess = "a separator between thousands";
		else if (base->is_mark_guessed && base->mark == '.')
			base->guess = "a decimal point";
	} else {
		seen->has_unmarked |= !number->has_point && number->whole < 1000;
	}
}

/* A spreadsheet drops the ".0" of whole seconds, but only from a few of the timestamps. */
static const struct time_unit *unit_by_spelling(const struct timebase *base, bool has_point)
{
	const struct time_spelling *expected = &base->expected;

	if (expected->suffixed || (expected->decimals && expected->wholes > 3 * expected->decimals))
		return NULL;
	if (expected->decimals || (has_point && !base->seen.wholes))
		return &seconds;
	return has_point ? NULL : &nanoseconds;
}

/* A trial has no doubts, since they may come from noise that it has yet to tell apart. */
static const struct time_unit *assume_unit(struct timebase *base, const struct decimal *number)
{
	bool is_padding = base->expected.has_pointed_ids && !base->expected.has_fractions;
	bool has_point = is_padding ? number->billionths != 0 : number->has_point;

	if (!number->whole && !number->billionths)
		return base->used ? base->used : &nanoseconds;
	*(has_point ? &base->seen.decimals : &base->seen.wholes) += 1;

	const struct time_unit *unit = unit_by_spelling(base, has_point);

	if (unit || !base->is_trial)
		return unit;
	return has_point ? &seconds : &nanoseconds;
}

/* A short step back is a row out of order, and so is one to just before the last wrap. */
static uint64_t unwrap(struct timebase *base, uint64_t raw)
{
	uint64_t modulus = base->options->wrap, previous = base->previous_raw;

	if (base->wraps && raw > previous && raw - previous > modulus - modulus / 16)
		return raw + (base->wraps - 1) * modulus;
	base->wraps += raw < previous && previous - raw > modulus / 2;
	base->previous_raw = raw;
	return raw + base->wraps * modulus;
}

/* Long division, three digits at a time, so that no rate overflows it. */
static uint64_t ticks_to_ns(uint64_t count, uint32_t billionths, uint64_t rate)
{
	uint64_t ns = 0;

	if (rate <= UINT32_MAX)
		return (count * BILLION + billionths + rate / 2) / rate;
	for (uint32_t place = BILLION / 1000; place; place /= 1000) {
		count = count * 1000 + billionths / place % 1000;
		ns = ns * 1000 + count / rate;
		count %= rate;
	}
	return ns + (count + rate / 2) / rate;
}

static bool scale(const struct decimal *number, const struct time_unit *unit, int64_t *ns)
{
	uint64_t whole = number->whole, fraction = 0;

	if (number->billionths)
		fraction = unit->ns > BILLION ? number->billionths * (unit->ns / BILLION)
					      : number->billionths * unit->ns / BILLION;
	if (unit->per != 1) {
		fraction = unit->ns == BILLION
				   ? ticks_to_ns(whole % unit->per, number->billionths, unit->per)
				   : (whole % unit->per + unit->per / 2) / unit->per;
		whole /= unit->per;
	}
	if (__builtin_mul_overflow(whole, unit->ns, ns) ||
	    __builtin_add_overflow(*ns, fraction, ns))
		return false;
	*ns = number->negative ? -*ns : *ns;
	return true;
}

static int refuse(struct slice text, const char *cause, const char *remedy, struct error *error)
{
	error_set(error, "the timestamp '%.*s' %s", SLICE_SHOWN(text), cause);
	return remedy ? fail_remedy(error, "%s", remedy) : -1;
}

int timebase_read(struct timebase *base, struct slice text, const struct time_unit *unit,
		  bool is_length, int64_t *ns, struct error *error)
{
	const struct options *options = base->options;
	const struct time_unit *own;
	struct decimal number;

	if (!parse(text, base->mark, &number, &own))
		return refuse(text, "is not a number", NULL, error);
	note_spelling(base, &number);
	if (number.is_ambiguous)
		return refuse(text, "could have a decimal comma or a comma between thousands",
			      "say which with --decimal-mark comma or --decimal-mark point", error);
	base->seen.suffixed += own != NULL;
	if (own && own->per)
		unit = own;
	else if (options->unit.name)
		unit = &options->unit;
	else if (own || !unit)
		unit = own ? own : base->stated ? base->stated : assume_unit(base, &number);
	if (!unit)
		return refuse(text, "is not spelled like the others, so its unit is in doubt",
			      "give the unit with --unit s, ms, us or ns", error);
	if (!unit->per)
		return refuse(text, "counts ticks or cycles", "give their rate with --tick-rate HZ",
			      error);
	base->used = unit;
	base->largest_raw = MAX(base->largest_raw, number.whole);
	if (options->wrap && !is_length && (number.whole >= options->wrap || number.negative))
		return refuse(
			text, "is beyond the modulus of --wrap",
			"the modulus is one more than the largest value, as 65536 for 16 bits",
			error);
	if (options->wrap && !is_length)
		number.whole = unwrap(base, number.whole);
	if (!scale(&number, unit, ns))
		return refuse(text, "is too large", "check the unit, and give it with --unit",
			      error);
	return 0;
}

void timebase_extend(struct timebase *base, int64_t time, uint64_t line)
{
	if (!base->has_times || time < base->first) {
		base->first = time;
		base->first_line = line;
		base->is_first_misplaced = false;
	}
	if (!base->has_times || time > base->last) {
		base->last = time;
		base->last_line = line;
		base->is_last_misplaced = false;
	}
	base->has_times = true;
}

static uint64_t distance(int64_t later, int64_t earlier)
{
	return (uint64_t)later - (uint64_t)earlier;
}

/* Now that the time after it is known. */
static void judge_latest(struct timebase *base, struct time_stream *stream, int64_t time,
			 uint64_t line)
{
	if (time < stream->latest) {
		base->is_last_misplaced |= stream->latest_line == base->last_line;
		base->is_first_misplaced |= line == base->first_line;
	} else if (stream->has_risen) {
		base->bulk_first =
			base->has_bulk ? MIN(base->bulk_first, stream->latest) : stream->latest;
		base->bulk_last =
			base->has_bulk ? MAX(base->bulk_last, stream->latest) : stream->latest;
		base->has_bulk = true;
	}
	stream->has_risen = time >= stream->latest;
}

void timebase_follow(struct timebase *base, size_t number, int64_t time, uint64_t line)
{
	struct time_stream *stream = vec_at(&base->streams, number);
	struct step_back *pending = &stream->pending;

	uint64_t step = distance(MAX(time, base->previous), MIN(time, base->previous));

	if (base->has_times && step > (uint64_t)base->leap.distance)
		base->leap =
			(struct stray){ .line = line, .distance = (int64_t)MIN(step, INT64_MAX) };
	base->previous = time;
	timebase_extend(base, time, line);
	if (stream->started)
		judge_latest(base, stream, time, line);
	if (pending->line && time != stream->latest) {
		if (time > pending->to && time < pending->from &&
		    distance(pending->from, pending->to) >
			    distance(base->worst.from, base->worst.to))
			base->worst = *pending;
		pending->line = 0;
	}
	if (stream->started && time < stream->latest) {
		base->steps_back++;
		*pending = (struct step_back){ .from = stream->latest, .to = time, .line = line };
	}
	stream->started = true;
	stream->latest = time;
	stream->latest_line = line;
}

static bool is_stray(const struct timebase *base, uint64_t away, bool is_misplaced)
{
	uint64_t length = distance(base->bulk_last, base->bulk_first);

	if (!length)
		return false;
	if (is_misplaced)
		return away / MISPLACED_STRAY_FACTOR > length;
	return away / ORDERLY_STRAY_FACTOR > length && away > ORDERLY_STRAY_NS;
}

size_t timebase_find_strays(const struct timebase *base, struct stray strays[2])
{
	uint64_t early = distance(base->bulk_first, base->first);
	uint64_t late = distance(base->last, base->bulk_last);
	size_t count = 0;

	if (is_stray(base, early, base->is_first_misplaced))
		strays[count++] =
			(struct stray){ .line = base->first_line, .distance = (int64_t)early };
	if (is_stray(base, late, base->is_last_misplaced))
		strays[count++] = (struct stray){ .line = base->last_line,
						  .distance = (int64_t)late,
						  .is_late = true };
	return count;
}

bool timebase_has_leap(const struct timebase *base)
{
	uint64_t leap = base->leap.distance, rest = distance(base->last, base->first) - leap;

	return leap > LEAP_NS && rest && leap / LEAP_FACTOR > rest;
}

int timebase_check(const struct timebase *base, uint64_t *line, struct error *error)
{
	uint64_t range = distance(base->last, base->first), modulus = 256;
	uint64_t drop = distance(base->worst.from, base->worst.to);

	*line = base->last_line;
	if (range > TIME_MAX) {
		error_set(error,
			  "with this timestamp and that of line %" PRIu64
			  ", the log spans more than 73 years",
			  base->first_line);
		return fail_remedy(error, "correct the stray one, or give the unit with --unit");
	}

	/* Coming back from a stray time is no reset. */
	if (drop <= range / 2 || (base->worst.from == base->last &&
				  is_stray(base, distance(base->last, base->bulk_last), true)))
		return 0;
	*line = base->worst.line;

	uint64_t largest =
		MAX(base->largest_raw, (uint64_t)MAX(base->worst.from, 0) / base->used->ns);

	while (modulus && modulus <= largest)
		modulus <<= 1;

	/* A time of day starts again at midnight. */
	if (base->used == &seconds && largest / 3600 == 23)
		modulus = 24 * UINT64_C(3600);
	error_set(error, "time steps back by %s and carries on from there: a wrap or a reset",
		  format_duration((int64_t)drop).text);
	return fail_remedy(error,
			   "for a counter that wraps, give --wrap MODULUS (perhaps %" PRIu64
			   "); after a reset, cut the log in two at this line",
			   modulus);
}
