#include "util/error.h"

#include "util/xalloc.h"

#include <errno.h>
#include <stdio.h>

void error_set(struct error *error, const char *format, ...)
{
	va_list arguments;
	int saved = errno;

	va_start(arguments, format);
	vsnprintf(error->cause, sizeof(error->cause), format, arguments);
	va_end(arguments);
	error->remedy[0] = '\0';
	errno = saved;
}

void error_set_remedy(struct error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error->remedy, sizeof(error->remedy), format, arguments);
	va_end(arguments);
}

void error_set_place(struct error *error, const char *format, ...)
{
	va_list arguments;
	char *cause = xstrdup(error->cause);

	va_start(arguments, format);
	char *place = xvasprintf(format, arguments);
	va_end(arguments);
	snprintf(error->cause, sizeof(error->cause), "%s: %s", place, cause);
	free(place);
	free(cause);
}
