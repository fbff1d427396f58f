#include "util/debug.h"

#include "util/intern.h"
#include "util/number.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>

static bool is_on(void)
{
	const char *value = getenv("GATOR_DEBUG");
	bool on;

	return value && parse_boolean(value, &on) && on;
}

void debug_trace(const char *format, ...)
{
	static struct intern said;
	size_t known = intern_count(&said);
	struct buffer line = { 0 };
	int saved = errno;
	va_list arguments;

	if (!is_on())
		return;
	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);

	if (intern_text(&said, text) == known) {
		text_add_printable(&line, text);
		fprintf(stderr, "%s: debug: %s\n", program_invocation_short_name,
			buffer_text(&line));
	}
	buffer_free(&line);
	free(text);
	errno = saved;
}

int debug_opened(int fd, const char *path)
{
	if (fd < 0)
		debug_trace("cannot open %s: %m", path);
	else
		debug_trace("opened %s", path);
	return fd;
}
