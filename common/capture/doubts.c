#include "capture/doubts.h"

#include <string.h>

bool doubts_add(struct doubts *doubts, enum doubt_code code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);

	uint32_t number = intern_text(&doubts->texts, text);
	bool is_new = number == doubts->all.count;

	if (is_new)
		vec_push(
			&doubts->all,
			(struct doubt){ .code = code, .text = intern_get(&doubts->texts, number) });
	free(text);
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
}
