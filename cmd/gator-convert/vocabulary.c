#include "gator-convert/vocabulary.h"

#include "gator-convert/decimal.h"

const struct time_unit nanoseconds = { .name = "nanoseconds", .ns = 1, .per = 1 };
const struct time_unit seconds = { .name = "seconds", .ns = NS_PER_SEC, .per = 1 };
const struct time_unit ticks = { .name = "ticks", .ns = NS_PER_SEC, .per = 0 };

/* Each list has its words between spaces. */
static const struct {
	const struct time_unit *unit;
	const char *words;
} units[] = {
	{ &nanoseconds, " ns nsec nsecs nanos nanosecond nanoseconds " },
	{ &(const struct time_unit){ .name = "microseconds", .ns = NS_PER_US, .per = 1 },
	  " us usec usecs micros microsecond microseconds " },
	{ &(const struct time_unit){ .name = "milliseconds", .ns = NS_PER_MS, .per = 1 },
	  " ms msec msecs millis millisecond milliseconds " },
	{ &seconds, " s sec secs second seconds " },
	{ &(const struct time_unit){ .name = "picoseconds", .ns = 1, .per = 1000 },
	  " ps picoseconds " },
	{ &(const struct time_unit){ .name = "minutes", .ns = 60 * NS_PER_SEC, .per = 1 },
	  " min minutes " },
	{ &ticks, " tick ticks tickcount cycle cycles cyccnt jiffies tsc " },
};

static const struct {
	const char *name, *words;
} roles[ROLES] = {
	[ROLE_NONE] = { "-", "" },
	[ROLE_TIME] = { "time",
			" time timestamp timestamps ts t stamp tstamp when at start starttime"
			" begin uptime clock simtime systime elapsed datetime " },
	[ROLE_TID] = { "tid", " tid threadid taskid thrid lwp tcb handle taskhandle taskno tasknum"
			      " tasknumber nexttid nextpid newtid totid currenttid " },
	[ROLE_TASK] = { "task",
			" task thread thr next nexttask nextthread totask tothread"
			" newtask newthread taskin threadin incoming currenttask currentthread"
			" runningtask runningthread " },
	[ROLE_ID] = { "id", " id " },
	[ROLE_PID] = { "pid", " pid tgid nexttgid processid " },
	[ROLE_NAME] = { "name", " name taskname threadname comm nextcomm process processname " },
	[ROLE_CPU] = { "cpu", " cpu core cpuid coreid cpuno processor hart hartid " },
	[ROLE_IDLE] = { "idle", " idle isidle idleflag idling " },
	[ROLE_STATE] = { "state", " state status taskstate threadstate " },
	[ROLE_PREVIOUS_STATE] = { "prev_state", " prevstate previousstate " },
	[ROLE_EVENT] = { "event",
			 " event eventtype eventname ev evt type action kind direction dir " },
	[ROLE_MARKER] = { "marker", " marker mark message msg text label note annotation " },
	[ROLE_END] = { "end", " end endtime stop stoptime until finish " },
	[ROLE_DURATION] = { "duration", " duration dur runtime length " },
	[ROLE_UNIT] = { "unit", " unit units timeunit timeunits timescale " },
	[ROLE_WAKER] = { "waker",
			 " waker wakertid wakerid wakerpid wakername wakertask wakerthread"
			 " wokenby wakedby wakeby wakeupby readiedby unblockedby notifiedby by " },
	[ROLE_FROM] = { "from", " from " },
	[ROLE_TO] = { "to", " to " },
};

/* A loose word may as well be a request, or a change of state, that switches nothing by itself. */
static const struct {
	struct meaning meaning;
	const char *words;
} actions[] = {
	{ { .action = ACTION_IN },
	  " in switch switched switchin switchedin switchto swin sw cs csw ctxsw sched schedule"
	  " scheduled scheduledin run runs running dispatch dispatched " },
	{ { .action = ACTION_OUT }, " out switchout switchedout swout scheduledout " },
	{ { .action = ACTION_IN, .is_loose = true },
	  " start started startexec enter begin exec active busy " },
	{ { .action = ACTION_IN, .news = NEWS_RESUMED, .is_loose = true }, " resume resumed " },
	{ { .action = ACTION_OUT, .is_loose = true },
	  " stop stopped stopexec end exit leave suspend suspended terminate terminated " },
	{ { .action = ACTION_OUT, .is_sleep = true, .is_loose = true },
	  " block blocked sleep sleeping wait waiting " },
	{ { .action = ACTION_PREEMPTED }, " preempt preempted " },
	{ { .action = ACTION_PREEMPTED, .is_loose = true }, " yield " },
	{ { .action = ACTION_PREEMPTED, .news = NEWS_READY, .is_loose = true },
	  " ready runnable " },
	{ { .action = ACTION_IDLE }, " idle idling idleenter idlestart idlebegin enteridle wfi " },
	{ { .action = ACTION_IDLE_END }, " idleexit idleend idlestop exitidle " },
	{ { .action = ACTION_MARKER }, " marker mark annotation note message print " },
	{ { .news = NEWS_WOKEN },
	  " wake wakes wakeup wakeupnew waking woke woken wokenup awake awaken awakened unblock unblocked"
	  " unpend activate activated release released " },
	{ { .news = NEWS_RESUMED }, " notify notified notifyfromisr resumefromisr " },
	{ { .news = NEWS_READY },
	  " readied makeready madeready toready startready movedtasktoreadystate " },
	{ { .news = NEWS_CREATED }, " create created " },
	{ { .news = NEWS_DELETED }, " delete deleted " },
};

/* Both of Unicode's letters mu become a u. */
struct word word_of(struct slice text)
{
	struct word word = { .text = "" };
	size_t size = 0;

	for (size_t i = 0; i < text.size && size + 1 < sizeof(word.text); i++) {
		char c = text.data[i];

		if (c == '\xb5' || (c == '\xbc' && i && text.data[i - 1] == '\xce'))
			c = 'u';
		if (is_letter(c) || is_digit(c))
			word.text[size++] = (char)(c | 0x20);
	}
	return word;
}

static bool is_listed(const char *list, const char *word, size_t length)
{
	for (const char *at = list; length && (at = strchr(at, *word)); at++)
		if (at[-1] == ' ' && strncmp(at, word, length) == 0 && at[length] == ' ')
			return true;
	return false;
}

static const struct time_unit *unit_of(const char *word)
{
	size_t length = strlen(word);

	array_foreach(entry, units)
		if (is_listed(entry->words, word, length))
			return entry->unit;
	return NULL;
}

const struct time_unit *time_unit_named(struct slice text)
{
	if (!text.size || (!is_letter(*text.data) && !(*text.data & 0x80)))
		return NULL;
	return unit_of(word_of(text).text);
}

static enum role role_of(const char *word, size_t length)
{
	for (int role = ROLE_TIME; role < ROLES; role++)
		if (is_listed(roles[role].words, word, length))
			return role;
	return ROLE_NONE;
}

static bool is_time_role(enum role role)
{
	return role == ROLE_TIME || role == ROLE_END || role == ROLE_DURATION ||
	       role == ROLE_FROM || role == ROLE_TO;
}

/* The unit of a name that is not known, if it is set apart: "Zeit (ms)", "t0_us". */
static const struct time_unit *trailing_unit(struct slice text)
{
	size_t start = text.size;

	while (start && !is_one_of(text.data[start - 1], "([_/"))
		start--;
	return start ? time_unit_named(slice_from(text, start)) : NULL;
}

struct field_name field_name_parse(struct slice text)
{
	struct word word = word_of(text);
	size_t length = strlen(word.text);
	enum role role = role_of(word.text, length);
	const struct time_unit *unit = unit_of(word.text);

	if (role && !(is_time_role(role) && trailing_unit(text)))
		return (struct field_name){ .role = role,
					    .is_next = text_starts_with(word.text, "next") ||
						       text_starts_with(word.text, "new") };
	if (unit && length > 1)
		return (struct field_name){ .role = ROLE_TIME, .unit = unit };
	for (size_t cut = 1; cut < length; cut++) {
		const char *rest = word.text + cut;

		unit = unit_of(rest + (text_starts_with(rest, "in") ? 2 : 0));
		role = unit ? role_of(word.text, cut) : ROLE_NONE;
		if (is_time_role(role))
			return (struct field_name){ .role = role, .unit = unit };
	}
	return (struct field_name){ .role = ROLE_NONE, .unit = trailing_unit(text) };
}

const char *role_name(enum role role)
{
	return roles[role].name;
}

struct meaning meaning_of(struct slice text)
{
	static const char *const prefixes[] = { "trace", "os",      "on",  "sched",
						"task",  "context", "ctx", "thread" };
	struct word word = word_of(text);
	const char *rest = word.text;

	for (size_t prefix = 0;; prefix++) {
		array_foreach(entry, actions)
			if (is_listed(entry->words, rest, strlen(rest)))
				return entry->meaning;
		while (prefix < ARRAY_SIZE(prefixes) && !text_starts_with(rest, prefixes[prefix]))
			prefix++;
		if (prefix == ARRAY_SIZE(prefixes))
			return (struct meaning){ .action = ACTION_OTHER };
		rest += strlen(prefixes[prefix]);
	}
}

enum waker_kind waker_named(struct slice text)
{
	struct word word = word_of(text);
	size_t length = strlen(word.text);

	if (*text.data & 0x80)
		return WAKER_THREAD;
	if (!length || *text.data == '-' || is_placeholder(text) || is_idle_task_name(text) ||
	    is_listed(" 0 00 0x0 0x00000000 none null unknown ", word.text, length))
		return WAKER_UNKNOWN;
	while (length && is_digit(word.text[length - 1]))
		word.text[--length] = '\0';
	if (is_listed(" timer timeout tick systick alarm ", word.text, length))
		return WAKER_TIMER;
	if (strstr(word.text, "irq") || strstr(word.text, "interrupt") ||
	    text_starts_with(word.text, "isr") || text_ends_with(word.text, "isr"))
		return WAKER_INTERRUPT;
	return WAKER_THREAD;
}

int idle_flag_named(struct slice text)
{
	if (text.size == 1 && is_one_of(*text.data, "01-"))
		return *text.data == '1';

	struct word word = word_of(text);
	size_t length = strlen(word.text);
	uint64_t number;

	if (decimal_parse_whole(text, '.', &number))
		return number <= 1 ? (int)number : -1;
	if (is_listed(" true yes y t on x idle wahr vrai ", word.text, length))
		return 1;
	if (is_listed(" false no n f off busy run running active notidle falsch faux ", word.text,
		      length))
		return 0;
	return -1;
}

bool is_idle_task_name(struct slice text)
{
	if (text.size < 4 || is_digit(*text.data))
		return false;
	struct word word = word_of(text);
	size_t length = strlen(word.text);

	while (length && is_digit(word.text[length - 1]))
		length--;
	return is_listed(
		" idle swapper idletask idlethread idlecpu idlecore tidle tidletask"
		" prvidletask osidle taskidle idlestart idlebegin idleenter idleend idleexit"
		" idlestop ",
		word.text, length);
}

bool starts_with_cell_error(struct slice text)
{
	static const char *const errors[] = { "#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
					      "#NUM!",   "#REF!", "#VALUE!" };

	if (!text.size || *text.data != '#')
		return false;
	array_foreach(error, errors)
		if (slice_starts_with(text, *error))
			return true;
	return false;
}

bool is_placeholder(struct slice text)
{
	static const char *const words[] = { "nan",      "-nan", "n/a", "<na>",
					     "infinity", "-inf", "-",   "?" };

	array_foreach(word, words)
		if (slice_is(text, *word))
			return true;
	return starts_with_cell_error(text);
}

bool is_summary_label(struct slice text)
{
	if (!text.size || is_digit(*text.data))
		return false;

	struct word word = word_of(text);

	return is_listed(
		" total totals subtotal grandtotal totaltime sum summe gesamt average mean ",
		word.text, strlen(word.text));
}
