#include "gator-dump/symbols/short-name.h"

#include "gator-dump/symbols/demangle.h"
#include "util/slice.h"

#define ANONYMOUS "(anonymous namespace)::"

static bool is_in_word(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

/* Passes a word. The brackets in the name of an operator are a part of that. */
static const char *skip_word(const char *text)
{
	static const char *const operators[] = { "()", "<=>", "<<=", ">>=", "->*", "<<",
						 ">>", "<=",  ">=",  "->",  "<",   ">" };
	const char *end = text;

	while (is_in_word(*end))
		end++;
	if (end - text != strlen("operator") || !text_starts_with(text, "operator"))
		return end;
	array_foreach(symbol, operators)
		if (text_starts_with(end, *symbol))
			return end + strlen(*symbol);
	return end + strspn(end, "+-*/%^&|~!=,[]");
}

/* Passes a <list> or a (list). In or between parentheses, an angle bracket may be a comparison. */
static const char *skip_list(const char *text)
{
	int angles = 0, parentheses = 0;

	do {
		if (is_in_word(*text)) {
			text = skip_word(text);
		} else if (text_starts_with(text, "->")) {
			text += strlen("->");
		} else if (text_starts_with(text, ")<(")) {
			text += strlen(")<(");
		} else {
			parentheses += (*text == '(') - (*text == ')');
			angles += parentheses ? 0 : (*text == '<') - (*text == '>');
			text++;
		}
	} while (*text && (angles > 0 || parentheses > 0));
	return text;
}

static const char *skip_qualifiers(const char *text)
{
	static const char *const qualifiers[] = { " const", " volatile", " &&", " &" };

	array_foreach(qualifier, qualifiers)
		if (text_starts_with(text, *qualifier))
			text += strlen(*qualifier);
	return text;
}

/* Rust's "f::<T>". Its "::<impl T>" is a scope instead, and so is GCC's "::<lambda()>". */
static bool is_turbofish(const char *text)
{
	return text_starts_with(text, "::<") && !text_starts_with(text, "::<impl ") &&
	       !text_starts_with(text, "::<lambda(");
}

/*
 * Passes what can be left out at this point, if anything. A list belongs to the name before it:
 * Rust's "<Type as Trait>" follows none, and stays.
 */
static const char *skip_unwanted(const char *text, bool follows_name, int depth, unsigned kept)
{
	if (text_starts_with(text, ANONYMOUS))
		return text + strlen(ANONYMOUS);
	if (text_starts_with(text, "[abi:") && strchr(text, ']'))
		return strchr(text, ']') + 1;
	if (depth && text_starts_with(text, " >"))
		return text + 1;
	if (!follows_name)
		return text;
	if (*text == '(' && !(kept & KEEP_PARAMETERS))
		return skip_qualifiers(skip_list(text));
	if ((kept & KEEP_ALL_ARGUMENTS) || ((kept & KEEP_OUTER_ARGUMENTS) && !depth))
		return text;
	if (*text == '<' || text_starts_with(text, " <") || is_turbofish(text))
		return skip_list(strchr(text, '<'));
	return text;
}

void short_name_add(struct buffer *out, const char *name, unsigned kept)
{
	char *readable = demangle_without_result(name);
	bool follows_name = false;
	int depth = 0;

	for (const char *text = readable ? readable : name, *end; *text; text = end) {
		end = skip_unwanted(text, follows_name, depth, kept);
		if (end != text)
			continue;
		end = is_in_word(*text) ? skip_word(text) : text + 1;
		follows_name = is_in_word(*text) || is_one_of(*text, ">]}*&");
		depth += (*text == '<') - (*text == '>' && depth);
		buffer_add(out, text, end - text);
	}
	free(readable);
}
