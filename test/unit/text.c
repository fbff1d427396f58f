/* Strings, and the escaping of names that come from a capture. */
#include "check.h"

static struct buffer out;

static const char *spelled(void (*add)(struct buffer *, const char *), const char *text)
{
	out.size = 0;
	add(&out, text);
	return buffer_text(&out);
}

static void helpers(void)
{
	static const char *const words[] = { "low", NULL, "high" };
	char padded[] = " \t a b\r\n", blank[] = "  ";

	CHECK_TEXT(text_trim(padded), "a b");
	CHECK_TEXT(text_trim(blank), "");
	CHECK(text_ends_with("a.apc", ".apc") && !text_ends_with("apc", ".apc"));
	CHECK(text_choose("HIGH", words, 3) == 2 && text_choose("hi", words, 3) == -1);
	CHECK_TEXT(path_base("/usr/bin/env"), "env");
	CHECK_TEXT(path_base("env"), "env");
	CHECK(text_width("5 \xc2\xb5s") == 4);
}

static void printable(void)
{
	CHECK_TEXT(spelled(text_add_printable, "\xc2\xb5 \xf0\x9f\x99\x82"),
		   "\xc2\xb5 \xf0\x9f\x99\x82");
	CHECK_TEXT(spelled(text_add_printable, "\033[2J\n"), "\\x1b[2J\\x0a");

	/* A C1 control, a right-to-left override, and then three that are not UTF-8. */
	CHECK_TEXT(spelled(text_add_printable, "\xc2\x9b"), "\\xc2\\x9b");
	CHECK_TEXT(spelled(text_add_printable, (const char[]){ '\xe2', '\x80', '\xae', 0 }),
		   "\\xe2\\x80\\xae");
	CHECK_TEXT(spelled(text_add_printable, "\xc0\xaf"), "\\xc0\\xaf");
	CHECK_TEXT(spelled(text_add_printable, "\xed\xa0\x80"), "\\xed\\xa0\\x80");
	CHECK_TEXT(spelled(text_add_printable, "cut\xe2\x82"), "cut\\xe2\\x82");
}

static void json(void)
{
	CHECK_TEXT(spelled(text_add_json, ""), "\"\"");
	CHECK_TEXT(spelled(text_add_json, "a\"b\\c\n"), "\"a\\\"b\\\\c\\u000a\"");
	CHECK_TEXT(spelled(text_add_json, "</script>"), "\"\\u003c/script>\"");
	CHECK_TEXT(spelled(text_add_json, "\xff"), "\"\\ufffd\"");
}

static void csv(void)
{
	CHECK_TEXT(spelled(text_add_csv, ""), "");
	CHECK_TEXT(spelled(text_add_csv, "worker-a"), "worker-a");
	CHECK_TEXT(spelled(text_add_csv, "f(a, b)"), "\"f(a, b)\"");
	CHECK_TEXT(spelled(text_add_csv, "a;b"), "\"a;b\"");
	CHECK_TEXT(spelled(text_add_csv, "a\"b"), "\"a\"\"b\"");
	CHECK_TEXT(spelled(text_add_csv, "a\nb"), "a\\x0ab");
	CHECK_TEXT(spelled(text_add_csv, "=1+1"), "'=1+1");
	CHECK_TEXT(spelled(text_add_csv, " @x"), "' @x");
}

int main(void)
{
	helpers();
	printable();
	json();
	csv();
	buffer_free(&out);
	return check_status();
}
