/*
 * Counters that are a number in a file: the machine's sensors, and the user's filesystem_* events.
 */
#include "gator-record/recorder.h"
#include "machine/sysfs.h"
#include "util/file.h"
#include "util/text.h"

#include <math.h>
#include <regex.h>

/* The protocol holds whole numbers, so a file of decimals is stored in thousandths. */
#define DECIMAL_SCALE 1000

struct polled_file {
	const struct request *request;
	regex_t *pattern; /* or NULL */
	int64_t scale;
	bool has_previous;
	int64_t previous, polls, misses;
};

struct files {
	struct recorder *recorder;
	VEC(struct polled_file) all;
	struct buffer text;
};

/* A pattern's first group is the number. One with no group gives 1 while it matches, else 0. */
static const char *find_number(struct files *files, const struct polled_file *file)
{
	const struct catalogue_event *event = file->request->event;
	regmatch_t matches[2];

	if (event->is_sensor ? !machine_read(&files->text, "%s", event->path)
			     : file_read(AT_FDCWD, event->path, MIB, &files->text) < 0)
		return NULL;
	char *text = files->text.data;

	if (!file->pattern)
		return text_trim(text);
	bool found = regexec(file->pattern, text, ARRAY_SIZE(matches), matches, 0) == 0;

	if (!file->pattern->re_nsub)
		return found ? "1" : "0";
	if (!found || matches[1].rm_so < 0)
		return NULL;
	text[matches[1].rm_eo] = '\0';
	return text_trim(text + matches[1].rm_so);
}

static bool has_decimals(const char *number)
{
	return number[strspn(number, "+-0123456789")] == '.';
}

static bool read_value(struct files *files, const struct polled_file *file, int64_t *value)
{
	const char *number = find_number(files, file);
	char *end;

	if (!number)
		return false;
	if (has_decimals(number)) {
		*value = llround(strtod(number, &end) * (double)file->scale);
		return end > number;
	}
	int64_t whole = strtoll(number, &end, strncasecmp(number, "0x", 2) == 0 ? 16 : 10);

	/* "1,234" could be a thousand or one. */
	return end > number && !(*end == ',' && is_digit(end[1])) &&
	       !__builtin_mul_overflow(whole, file->scale, value);
}

/* A total that falls has wrapped if its range is known, and has been reset if not. */
static int64_t increment(struct polled_file *file, int64_t total)
{
	int64_t before = file->has_previous ? file->previous : total;
	int64_t range = file->request->event->wraps_at;

	file->has_previous = true;
	file->previous = total;
	if (total >= before)
		return add_saturating(total, -MAX(before, -INT64_MAX));
	return range >= before && total >= 0 ? range - before + total : MAX(total, 0);
}

static void tick(void *self, int64_t now)
{
	struct files *files = self;
	int64_t value = 0;

	vec_foreach(file, &files->all) {
		file->polls++;
		if (!read_value(files, file, &value)) {
			file->misses++;
			continue;
		}
		if (style_is_increment(&file->request->counter.style))
			value = increment(file, value);
		recorder_emit_counter(files->recorder, file->request->index, now, 0, 0, value);
	}
}

static void report_misses(void *self)
{
	struct files *files = self;

	vec_foreach(file, &files->all)
		if (file->misses)
			recorder_warn(files->recorder, DOUBT_COUNTER, NULL,
				      "%s: %" PRId64 " of %" PRId64
				      " readings found no plain number in %s",
				      file->request->counter.name, file->misses, file->polls,
				      file->request->event->path);
}

static void close_source(void *self)
{
	struct files *files = self;

	vec_foreach(file, &files->all) {
		if (file->pattern)
			regfree(file->pattern);
		free(file->pattern);
	}
	vec_free(&files->all);
	buffer_free(&files->text);
	free(files);
}

static void add_file(struct files *files, struct request *request)
{
	struct polled_file file = { .request = request, .scale = 1 };

	if (request->event->regex) {
		file.pattern = xzalloc(1, sizeof(*file.pattern));
		if (regcomp(file.pattern, request->event->regex, REG_EXTENDED | REG_NEWLINE) != 0) {
			request_skip(files->recorder, request, "its regex is not valid");
			free(file.pattern);
			return;
		}
	}
	const char *number = find_number(files, &file);

	if (number && has_decimals(number))
		file.scale = DECIMAL_SCALE;
	request->counter.style.multiplier /= (double)file.scale;
	request->counter.style.per_cpu = false;
	request_accept(files->recorder, request);
	vec_push(&files->all, file);
}

int counter_files_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = tick,
							     .judge = report_misses,
							     .close = close_source };
	struct files *files = xzalloc(1, sizeof(*files));

	(void)error;
	files->recorder = recorder;
	recorder_add_source(recorder, &operations, files);
	vec_foreach(request, &recorder->requests)
		if (request->binding.source == FROM_FILE)
			add_file(files, request);
	return 0;
}
