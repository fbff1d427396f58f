/* The html report: one file that holds the page's sources and the capture's data. */
#include "cli/cli.h"
#include "gator-dump/bytes.h"
#include "gator-dump/html/describe.h"
#include "gator-dump/reports.h"
#include "util/embed.h"
#include "util/text.h"

#include <stdio.h>
#include <unistd.h>

extern const struct embedded_file page_sources[];

static void print_sources(const char *suffix, const char *before, const char *after)
{
	fputs(before, stdout);
	for (const struct embedded_file *file = page_sources; file->name; file++)
		if (text_ends_with(file->name, suffix))
			fputs(file->text.data, stdout);
	fputs(after, stdout);
}

static void print_base64(const struct buffer *bytes)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t start = 0; start < bytes->size; start += 3) {
		size_t size = MIN(bytes->size - start, 3);
		uint32_t group = 0;

		for (size_t i = 0; i < size; i++)
			group |= (uint32_t)(uint8_t)bytes->data[start + i] << (16 - 8 * i);
		for (size_t i = 0; i < 4; i++)
			putchar_unlocked(i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
	}
}

static void print_page(struct dump *dump, const struct baseline *baseline)
{
	struct buffer json = { 0 }, bulk = { 0 }, compressed = { 0 };

	page_describe(dump, baseline, &json, &bulk);
	bytes_add_gzip(&compressed, &bulk);

	print_sources("head.html", "", "");
	print_sources(".css", "<style>\n", "</style>\n");
	print_sources("body.html", "", "");
	printf("<script type=\"application/json\" id=\"description\">%s</script>\n",
	       buffer_text(&json));
	fputs("<script type=\"application/gzip\" id=\"bulk\">", stdout);
	print_base64(&compressed);
	print_sources(".js", "</script>\n<script>\n'use strict';\n", "</script>\n");

	buffer_free(&json);
	buffer_free(&bulk);
	buffer_free(&compressed);
}

static int print_comparison(struct dump *dump)
{
	struct baseline baseline;
	int status = EXIT_SUCCESS;

	baseline_compare(&baseline, dump);
	print_page(dump, &baseline);
	if (dump->options->fail_above >= 0)
		status = verdict_give(baseline.gate.verdict, &baseline.reasons,
				      dump->options->fail_inconclusive);
	baseline_free(&baseline);
	return status;
}

int report_html(struct dump *dump)
{
	if (isatty(STDOUT_FILENO))
		cli_usage_error("html needs a file to write, as in -o report.html");
	if (dump->options->before.count)
		return print_comparison(dump);
	print_page(dump, NULL);
	return EXIT_SUCCESS;
}
