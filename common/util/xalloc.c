#include "util/xalloc.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void *xallocated(void *memory)
{
	if (!memory) {
		fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
		exit(EXIT_FAILURE);
	}
	return memory;
}

void *xzalloc(size_t count, size_t size)
{
	return xallocated(calloc(count ? count : 1, size ? size : 1));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		return xallocated(NULL);
	return xallocated(realloc(old, bytes ? bytes : 1));
}

char *xstrdup(const char *text)
{
	return xallocated(strdup(text));
}

char *xstrndup(const char *text, size_t size)
{
	return xallocated(strndup(size ? text : "", size));
}

char *xvasprintf(const char *format, va_list arguments)
{
	char *text;

	return xallocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);
	return text;
}
