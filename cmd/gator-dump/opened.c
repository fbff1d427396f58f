#include "gator-dump/opened.h"

#include "gator-dump/symbols/folder.h"

#include <stdio.h>
#include <sys/stat.h>

const char *opened_restate(struct opened *opened, const char *text)
{
	return folder_restate(text, opened->folder, opened->source.path, &opened->pool);
}

void opened_restate_error(struct opened *opened, struct error *error)
{
	snprintf(error->cause, sizeof(error->cause), "%s", opened_restate(opened, error->cause));
}

static void restate_source(struct opened *opened, const struct event_source *source)
{
	const char *name = opened->unzipped.folder ? opened->source.path : source->path;

	opened->folder = source->path;
	opened->source = *source;
	opened->source.path = name;
	opened->source.capture = &opened->capture;
	opened->capture = *source->capture;
	opened->capture.doubts = (struct doubts){ 0 };
	vec_foreach(doubt, &source->capture->doubts.all) {
		struct doubt restated = *doubt;

		restated.text = opened_restate(opened, doubt->text);
		doubts_add_copy(&opened->capture.doubts, &restated);
	}
}

int opened_unzip(struct opened *opened, const char *path, bool needs_symbols, struct error *error)
{
	struct stat status;

	*opened = (struct opened){ .folder = path, .source.path = path };
	if (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
		if (unzip(&opened->unzipped, path, needs_symbols ? NULL : PACKED_FOLDER, error) < 0)
			return -1;
		opened->folder = opened->unzipped.folder;
	}
	return 0;
}

int opened_open(struct opened *opened, const char *path, bool needs_symbols, struct error *error)
{
	if (opened_unzip(opened, path, needs_symbols, error) < 0)
		return -1;
	opened->reader = apc_reader_open(opened->folder, error);
	if (!opened->reader) {
		opened_restate_error(opened, error);
		opened_close(opened);
		return -1;
	}
	restate_source(opened, apc_reader_source(opened->reader));
	return 0;
}

void opened_close(struct opened *opened)
{
	doubts_free(&opened->capture.doubts);
	apc_reader_close(opened->reader);
	unzipped_remove(&opened->unzipped);
	pool_free(&opened->pool);
}
