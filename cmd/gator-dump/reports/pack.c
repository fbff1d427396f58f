/* The pack report: one zip of a capture and of the files that its reports need. */
#include "cli/cli.h"
#include "gator-dump/output.h"
#include "gator-dump/pack/contents.h"
#include "gator-dump/reports.h"
#include "gator-dump/zip/writer.h"
#include "util/number.h"
#include "util/text.h"

#include <unistd.h>

static void drop_suffix(char *name, const char *suffix)
{
	if (text_ends_with(name, suffix))
		name[strlen(name) - strlen(suffix)] = '\0';
}

/* NAME.apc, for a path that ends in NAME, NAME.apc, NAME.zip or NAME.apc.zip. */
static const char *folder_name(const char *path, struct pool *pool)
{
	const char *base = path_base(path);
	char *real = strspn(base, ".") == strlen(base) ? realpath(path, NULL) : NULL;
	char *name = pool_strdup(pool, real ? path_base(real) : base);

	free(real);
	drop_suffix(name, ".zip");
	drop_suffix(name, ".apc");
	for (char *c = name; (c = strchr(c, '\\'));)
		*c = '_';
	return pool_printf(pool, "%s.apc", name);
}

static int add_files(struct zip_writer *zip, const char *top, const needed_files *files,
		     struct error *error)
{
	vec_foreach(file, files) {
		char *name = xasprintf("%s/%s", top, file->place);

		cli_progress("packing: %s so far", format_size(zip->unpacked_size).text);

		int64_t size = zip_writer_add(zip, file->path, name, error);

		free(name);
		if (size < 0)
			return -1;
	}
	return 0;
}

/* Returns its size. */
static int64_t write_zip(const struct pack_contents *contents, const char *name, const char *top,
			 struct error *error)
{
	struct zip_writer zip;
	int64_t size = -1;

	if (zip_writer_open(&zip, STDOUT_FILENO, name, error) == 0 &&
	    add_files(&zip, top, &contents->own, error) == 0 &&
	    add_files(&zip, top, &contents->needed, error) == 0)
		size = zip_writer_finish(&zip, error);
	zip_writer_free(&zip);
	return size;
}

static void tell(struct opened *opened, const struct pack_contents *contents, const char *name,
		 int64_t size)
{
	static const char *const kinds[FILE_KINDS] = { "image", "debug file", "source file" };
	struct buffer totals = { 0 };

	for (enum file_kind kind = 0; kind < FILE_KINDS; kind++) {
		size_t count = 0;

		vec_foreach(file, &contents->needed) {
			if (file->kind != kind)
				continue;
			cli_note("packed the %s %s", kinds[kind],
				 opened_restate(opened, file->path));
			count++;
		}
		buffer_printf(&totals, "%s %zu %s%s", kind == FILE_KINDS - 1 ? " and" : ",", count,
			      kinds[kind], count == 1 ? "" : "s");
	}
	vec_foreach(lack, &contents->lacks)
		cli_warn("%s", opened_restate(opened, *lack));
	cli_note("wrote %s (%s): the capture%s", name, format_size(size).text,
		 buffer_text(&totals));
	buffer_free(&totals);
}

int report_pack(struct dump *dump)
{
	const struct options *options = dump->options;
	struct opened *opened = &dump->opened;
	const char *top =
		folder_name(options->output ? options->output : opened->source.path, &opened->pool);
	const char *name =
		options->output ? options->output : pool_printf(&opened->pool, "%s.zip", top);
	struct pack_contents contents;
	struct error error;

	if (options->stdout_is_named)
		name = "standard output";
	else
		output_redirect(name, MUST_BE_NEW, options);
	if (isatty(STDOUT_FILENO))
		cli_usage_error("pack needs a file to write, as in -o %s.zip", top);

	int64_t size = pack_contents_find(&contents, dump, &error) < 0
			       ? -1
			       : write_zip(&contents, name, top, &error);

	if (size >= 0) {
		output_keep();
		tell(opened, &contents, name, size);
	}
	pack_contents_free(&contents);
	if (size < 0) {
		opened_restate_error(opened, &error);
		cli_die(&error);
	}
	return EXIT_SUCCESS;
}
