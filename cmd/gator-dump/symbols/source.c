#include "gator-dump/symbols/source.h"

#include "gator-dump/symbols/folder.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/slice.h"
#include "util/text.h"

#include <ctype.h>

#define SOURCE_SIZE_MAX (32 * MIB)
#define TAB_WIDTH       8

#define SOURCE_SUFFIXES                                                                              \
	"c h i cc cp cpp cxx c++ cppm ixx hh hp hpp hxx h++ tcc ipp tpp txx inl inc def s sx asm "   \
	"m mm cu cuh cl ispc rs go zig d di swift nim v odin cr hs ml kt vala pas pp adb ads f for " \
	"f77 f90 f95 f03 f08 y yy l ll rl re gperf pyx pxd pxi xs ino"

/* Each of these returns the path that it read, which lasts as long as the set, or NULL. */
static const char *read_at(struct sources *sources, const char *path, struct buffer *text)
{
	bool is_read = path && file_read(AT_FDCWD, path, SOURCE_SIZE_MAX, text) == 0;

	return is_read ? pool_strdup(&sources->pool, path) : NULL;
}

static const char *read_in(struct sources *sources, const char *directory, const char *name,
			   struct buffer *text)
{
	char *path = xasprintf("%s/%s", directory, name);
	const char *found = read_at(sources, path, text);

	free(path);
	return found;
}

static const char *read_source(struct sources *sources, const char *path, const char *build_id,
			       struct buffer *text)
{
	const char *found = NULL;

	/* A tree that has moved keeps the end of its paths, so ever shorter ends are tried. */
	vec_foreach(directory, sources->directories)
		for (const char *end = path; end && !found; end = strchr(end + 1, '/'))
			found = read_in(sources, *directory, end, text);
	if (!found && sources->folder)
		found = read_in(sources, sources->folder,
				packed_place(FILE_SOURCE, path, &sources->pool), text);
	if (!found)
		found = read_at(sources, path, text);
	if (found || *path != '/')
		return found;
	path = debuginfod_fetch(&sources->debuginfod, DEBUGINFOD_SOURCE_FILE, build_id, path);
	return read_at(sources, path, text);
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
		(*file)->found = *path ? read_source(sources, path, build_id, &text) : NULL;
		if ((*file)->found)
			split_lines(sources, *file,
				    (struct slice){ .data = text.data, .size = text.size });
	}
	buffer_free(&text);
	free(path);
	return *file;
}

/* C++'s own headers have no suffix. In debuginfod's cache, # stands for a slash. */
static bool is_named_as_source(char *path)
{
	for (char *c = path; *c; c++)
		*c = *c == '#' ? '/' : (char)tolower((unsigned char)*c);

	const char *dot = strrchr(path_base(path), '.');

	return (dot && text_has_word(SOURCE_SUFFIXES, dot + 1)) || strstr(path, "/include/");
}

bool sources_may_pack(const struct sources *sources, const struct source_file *file)
{
	char *real = realpath(file->found, NULL), *folder = realpath(sources->folder, NULL);
	bool may = real && ((folder && folder_member(folder, real)) || is_named_as_source(real));

	free(real);
	free(folder);
	return may;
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
