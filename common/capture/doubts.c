#include "capture/doubts.h"

#include "util/text.h"

#define ACTIVITY (FIGURE_SAMPLES | FIGURE_TIMES | FIGURE_COUNTERS)
#define CONTENTS (ALL_FIGURES & ~FIGURE_FILES)

const char *const figure_names[FIGURE_KINDS] = { "samples", "stacks",      "names",
						 "times",   "modes",       "counters",
						 "energy",  "annotations", "files" };

static const struct {
	const char *name;
	unsigned touches;
} codes[DOUBT_CODES] = {
	[DOUBT_NOTE] = { .name = "note", .touches = CONTENTS },
	[DOUBT_INCOMPLETE] = { .name = "incomplete", .touches = ALL_FIGURES },
	[DOUBT_DAMAGE] = { .name = "damage", .touches = ALL_FIGURES },
	[DOUBT_FLAW] = { .name = "flaw", .touches = ALL_FIGURES },
	[DOUBT_MISSING_FILE] = { .name = "missing-file", .touches = ALL_FIGURES },
	[DOUBT_UNREAD] = { .name = "unread", .touches = ALL_FIGURES },
	[DOUBT_FOREIGN] = { .name = "foreign", .touches = FIGURE_ANNOTATIONS },
	[DOUBT_LOG] = { .name = "log", .touches = CONTENTS },
	[DOUBT_CRASH] = { .name = "crash", .touches = CONTENTS },
	[DOUBT_SURVIVORS] = { .name = "survivors", .touches = CONTENTS },
	[DOUBT_UNFOLLOWED] = { .name = "unfollowed", .touches = ACTIVITY },
	[DOUBT_SCOPE] = { .name = "scope", .touches = ACTIVITY },
	[DOUBT_LOSS] = { .name = "loss", .touches = ACTIVITY },
	[DOUBT_GAP] = { .name = "gap", .touches = ACTIVITY | FIGURE_STACKS | FIGURE_NAMES },
	[DOUBT_LATE] = { .name = "late", .touches = FIGURE_TIMES | FIGURE_COUNTERS },
	[DOUBT_THROTTLED] = { .name = "throttled", .touches = FIGURE_SAMPLES },
	[DOUBT_UNSAMPLED] = { .name = "unsampled", .touches = FIGURE_SAMPLES | FIGURE_MODES },
	[DOUBT_SAMPLING] = { .name = "sampling", .touches = FIGURE_SAMPLES },
	[DOUBT_OVERHEAD] = { .name = "overhead", .touches = FIGURE_SAMPLES | FIGURE_TIMES },
	[DOUBT_USER_SPACE] = { .name = "user-space", .touches = FIGURE_SAMPLES | FIGURE_MODES },
	[DOUBT_SWITCHES] = { .name = "switches", .touches = FIGURE_TIMES },
	[DOUBT_WAITS] = { .name = "waits", .touches = FIGURE_TIMES },
	[DOUBT_CORES] = { .name = "cores", .touches = FIGURE_TIMES | FIGURE_COUNTERS },
	[DOUBT_EXTENT] = { .name = "extent", .touches = FIGURE_TIMES | FIGURE_COUNTERS },
	[DOUBT_STACKS] = { .name = "stacks", .touches = FIGURE_STACKS },
	[DOUBT_SYMBOLS] = { .name = "symbols", .touches = FIGURE_NAMES },
	[DOUBT_COUNTER] = { .name = "counter", .touches = FIGURE_COUNTERS },
	[DOUBT_CHARGES] = { .name = "by-function", .touches = FIGURE_COUNTERS },
	[DOUBT_ESTIMATE] = { .name = "estimate", .touches = FIGURE_COUNTERS | FIGURE_ENERGY },
	[DOUBT_ENERGY] = { .name = "energy", .touches = FIGURE_ENERGY },
	[DOUBT_ANNOTATIONS] = { .name = "annotations", .touches = FIGURE_ANNOTATIONS },
	[DOUBT_RECORDER] = { .name = "recorder", .touches = 0 },
};

const char *doubt_code_name(enum doubt_code code)
{
	return codes[code].name;
}

enum doubt_code doubt_code_named(const char *name)
{
	for (enum doubt_code code = 0; code < DOUBT_CODES; code++)
		if (text_equal(codes[code].name, name))
			return code;
	return DOUBT_NOTE;
}

unsigned doubt_touches(const struct doubt *doubt)
{
	return codes[doubt->code].touches;
}

static const char *keep_detail(struct doubts *doubts, const char *text)
{
	if (!text || !*text)
		return NULL;
	return intern_get(&doubts->details, intern_text(&doubts->details, text));
}

bool doubts_add_copy(struct doubts *doubts, const struct doubt *doubt)
{
	uint32_t number = intern_text(&doubts->texts, doubt->text);
	struct doubt copy = *doubt;

	if (number < doubts->all.count)
		return false;
	copy.text = intern_get(&doubts->texts, number);
	copy.remedy = keep_detail(doubts, doubt->remedy);
	copy.image = keep_detail(doubts, doubt->image);
	copy.counter = keep_detail(doubts, doubt->counter);
	vec_push(&doubts->all, copy);
	return true;
}

PRINTF_LIKE(3, 0)
static bool add_formatted(struct doubts *doubts, struct doubt doubt, const char *format,
			  va_list arguments)
{
	char *text = xvasprintf(format, arguments);

	doubt.text = text;
	bool is_new = doubts_add_copy(doubts, &doubt);

	free(text);
	return is_new;
}

bool doubts_add(struct doubts *doubts, enum doubt_code code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	bool is_new = add_formatted(doubts, (struct doubt){ .code = code }, format, arguments);
	va_end(arguments);
	return is_new;
}

bool doubts_add_about(struct doubts *doubts, struct doubt about, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	bool is_new = add_formatted(doubts, about, format, arguments);
	va_end(arguments);
	return is_new;
}

bool doubts_contain(const struct doubts *doubts, const char *text)
{
	return intern_find(&doubts->texts, text, strlen(text)) != INTERN_NONE;
}

size_t doubts_count(const struct doubts *doubts, enum doubt_code code)
{
	size_t count = 0;

	vec_foreach(doubt, &doubts->all)
		count += doubt->code == code;
	return count;
}

void doubts_free(struct doubts *doubts)
{
	vec_free(&doubts->all);
	intern_free(&doubts->texts);
	intern_free(&doubts->details);
}
