#include "machine/sysfs.h"

#include "util/debug.h"
#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char *machine_root(void)
{
	const char *root = secure_getenv("GATOR_MACHINE_ROOT");

	return root ? root : "";
}

bool machine_is_this_one(void)
{
	return !*machine_root();
}

const char *machine_path(struct pool *pool, const char *path)
{
	return pool_printf(pool, "%s%s", machine_root(), path);
}

PRINTF_LIKE(2, 0)
static void format_path(char path[PATH_MAX], const char *format, va_list arguments)
{
	size_t used = snprintf(path, PATH_MAX / 2, "%s", machine_root());

	vsnprintf(path + MIN(used, PATH_MAX / 2), PATH_MAX / 2, format, arguments);
}

#define DECLARE_PATH(path, format)            \
	char path[PATH_MAX];                  \
	va_list arguments;                    \
	va_start(arguments, format);          \
	format_path(path, format, arguments); \
	va_end(arguments)

static char *read_trimmed(struct buffer *scratch, const char *path)
{
	if (file_read(AT_FDCWD, path, MACHINE_FILE_MAX, scratch) < 0)
		return NULL;
	while (scratch->size && is_space(scratch->data[scratch->size - 1]))
		scratch->size--;
	return buffer_text(scratch);
}

char *machine_read(struct buffer *scratch, const char *format, ...)
{
	DECLARE_PATH(path, format);
	return read_trimmed(scratch, path);
}

bool machine_read_integer(int64_t *value, const char *format, ...)
{
	DECLARE_PATH(path, format);
	struct buffer scratch = { 0 };
	char *text = read_trimmed(&scratch, path);
	bool found = text && parse_integer(text_trim(text), INT64_MIN, INT64_MAX, value);

	buffer_free(&scratch);
	return found;
}

bool machine_has(const char *format, ...)
{
	DECLARE_PATH(path, format);
	return access(path, F_OK) == 0;
}

static int compare_naturally(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

void machine_glob(string_list *paths, struct pool *pool, const char *format, ...)
{
	DECLARE_PATH(pattern, format);
	glob_t found = { 0 };

	if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0) {
		qsort(found.gl_pathv, found.gl_pathc, sizeof(*found.gl_pathv), compare_naturally);
		for (size_t i = 0; i < found.gl_pathc; i++)
			vec_push(paths,
				 pool_strdup(pool, found.gl_pathv[i] + strlen(machine_root())));
	}
	debug_trace("searched for %s: %zu found", pattern, found.gl_pathc);
	globfree(&found);
}

bool find_keyed_number(const char *text, const char *key, int64_t *value)
{
	size_t length = strlen(key);

	for (const char *at = text; (at = strstr(at, key)); at += length) {
		const char *number = at + length + strspn(at + length, ": \t");

		if ((at == text || at[-1] == '\n') && number > at + length && is_digit(*number)) {
			*value = strtoll(number, NULL, (number[1] | 0x20) == 'x' ? 16 : 10);
			return true;
		}
	}
	return false;
}
