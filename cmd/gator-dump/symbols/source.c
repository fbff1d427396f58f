#include "gator-dump/symbols/source.h"

#include "util/debug.h"
#include "util/file.h"
#include "util/slice.h"
#include "util/text.h"

#define SOURCE_SIZE_MAX (32 * MIB)
#define TAB_WIDTH       8

/* A tree that has moved keeps the end of its paths, so ever shorter ends are tried. */
static bool read_under(const char *directory, const char *path, struct buffer *text)
{
	bool found = false;

	for (const char *end = path; end && !found; end = strchr(end + 1, '/')) {
		char *candidate = xasprintf("%s/%s", directory, end);

		found = file_read(AT_FDCWD, candidate, SOURCE_SIZE_MAX, text) == 0;
		free(candidate);
	}
	return found;
}

static bool read_source(struct sources *sources, const char *path, const char *build_id,
			struct buffer *text)
{
	vec_foreach(directory, sources->directories)
		if (read_under(*directory, path, text))
			return true;
	if (file_read(AT_FDCWD, path, SOURCE_SIZE_MAX, text) == 0)
		return true;
	if (*path != '/')
		return false;
	path = debuginfod_fetch(&sources->debuginfod, DEBUGINFOD_SOURCE_FILE, build_id, path);
	return path && file_read(AT_FDCWD, path, SOURCE_SIZE_MAX, text) == 0;
}

static void split_lines(struct sources *sources, struct source_file *file, struct slice text)
{
	struct buffer expanded = { 0 };

	while (text.size) {
		struct slice line = slice_take(&text, '\n');

		while (line.size && is_space(line.data[line.size - 1]))
			line.size--;
		expanded.size = 0;
		while (line.size) {
			struct slice piece = slice_take(&line, '\t');

			buffer_add(&expanded, piece.data, piece.size);
			if (line.size)
				buffer_printf(&expanded, "%*s",
					      (int)(TAB_WIDTH - expanded.size % TAB_WIDTH), "");
		}
		vec_push(&file->lines, pool_strdup(&sources->pool, buffer_text(&expanded)));
	}
	buffer_free(&expanded);
}

const struct source_file *sources_get(struct sources *sources, struct source_line place,
				      const char *build_id)
{
	char *path = source_line_path(place);
	uint32_t id = intern_text(&sources->paths, path);
	struct source_file **file = vec_at(&sources->files, id);
	struct buffer text = { 0 };

	if (!*file) {
		debug_trace("searching for the source file %s", path);
		*file = xzalloc(1, sizeof(**file));
		(*file)->path = intern_get(&sources->paths, id);
		if (*path && read_source(sources, path, build_id, &text))
			split_lines(sources, *file,
				    (struct slice){ .data = text.data, .size = text.size });
	}
	buffer_free(&text);
	free(path);
	return *file;
}

void sources_free(struct sources *sources)
{
	vec_foreach(file, &sources->files) {
		vec_free(&(*file)->lines);
		free(*file);
	}
	vec_free(&sources->files);
	intern_free(&sources->paths);
	debuginfod_free(&sources->debuginfod);
	pool_free(&sources->pool);
}
