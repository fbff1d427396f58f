/* Folded stacks, as flame graph tools take them: "thread;outermost;...;leaf samples". */
#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/reports.h"
#include "util/text.h"

#include <stdio.h>

struct line {
	uint32_t call_path; /* the first that was folded into it */
	int64_t samples;
};

struct folder {
	struct intern names;                            /* as printed */
	VEC(uint32_t) name_by_thread, name_by_function; /* plus one */
	struct intern paths;                            /* arrays of names */
	VEC(struct line) lines;                         /* by path */
};

/* The format has no place for an image, so a name has one only where two stacks would be alike. */
struct naming {
	struct labels labels;
	struct idmap ambiguous; /* by a function's index */
};

/* The format has no way to quote its separator. */
static uint32_t name_of(struct folder *folder, uint32_t *known, const char *name)
{
	struct buffer text = { 0 };

	if (*known)
		return *known - 1;
	text_add_printable(&text, *name ? name : "[unnamed]");
	for (char *c = buffer_text(&text); (c = strchr(c, ';'));)
		*c = ':';
	*known = intern_text(&folder->names, text.data) + 1;
	buffer_free(&text);
	return *known - 1;
}

static uint32_t name_function(struct folder *folder, const struct naming *naming,
			      const struct function *function)
{
	uint32_t *known = vec_at(&folder->name_by_function, function->index);
	const char *label = naming->labels.texts[function->index];

	if (*known || !idmap_find(&naming->ambiguous, function->index))
		return name_of(folder, known, label);

	char *longer = xasprintf("%s (%s)", label, function->image);
	uint32_t name = name_of(folder, known, longer);

	free(longer);
	return name;
}

/* For two paths that make one line. Two processes' generated code may well be the same function. */
static void note_ambiguity(struct naming *naming, const struct call_paths *paths,
			   const path_frames *frames, uint32_t other_path)
{
	path_frames others = { 0 };

	call_paths_list(paths, other_path, &others);
	for (size_t i = 0; i < frames->count; i++) {
		const struct function *a = frames->items[i].function, *b = others.items[i].function;

		if (a == b || image_is_jit_map(a->path))
			continue;
		idmap_put(&naming->ambiguous, a->index);
		idmap_put(&naming->ambiguous, b->index);
	}
	vec_free(&others);
}

static void fold(struct folder *folder, struct naming *naming, const struct call_paths *paths)
{
	path_frames frames = { 0 };
	VEC(uint32_t) path = { 0 };

	vec_foreach(tally, &paths->tallies) {
		const struct thread *thread = tally->thread;

		call_paths_list(paths, tally->path, &frames);
		path.count = 0;
		vec_push(&path, name_of(folder, vec_at(&folder->name_by_thread, thread->index),
					thread->name));
		for (size_t i = frames.count; i-- > 0;)
			vec_push(&path, name_function(folder, naming, frames.items[i].function));

		struct line *line =
			vec_at(&folder->lines, intern_bytes(&folder->paths, path.items,
							    path.count * sizeof(uint32_t)));

		if (line->call_path == EMPTY_PATH)
			line->call_path = tally->path;
		else if (line->call_path != tally->path)
			note_ambiguity(naming, paths, &frames, line->call_path);
		line->samples += tally->weight;
	}
	vec_free(&path);
	vec_free(&frames);
}

static void folder_clear(struct folder *folder)
{
	intern_free(&folder->names);
	intern_free(&folder->paths);
	vec_free(&folder->name_by_thread);
	vec_free(&folder->name_by_function);
	vec_free(&folder->lines);
	*folder = (struct folder){ 0 };
}

static void print_paths(const struct folder *folder)
{
	struct buffer line = { 0 };

	for (size_t i = 0; i < folder->lines.count; i++) {
		const struct intern_entry *path = &folder->paths.entries.items[i];
		const uint32_t *names = (const void *)path->data;

		line.size = 0;
		for (size_t frame = 0; frame < path->size / sizeof(*names); frame++) {
			const struct intern_entry *name =
				&folder->names.entries.items[names[frame]];

			buffer_add(&line, name->data, name->size);
			buffer_add(&line, ";", 1);
		}
		printf("%.*s %" PRId64 "\n", (int)line.size - 1, line.data,
		       folder->lines.items[i].samples);
	}
	buffer_free(&line);
}

int export_folded(struct dump *dump)
{
	struct folder folder = { 0 };
	struct naming naming = { 0 };
	struct profile profile;
	struct call_paths paths;

	replay_for(&dump->view, profile_observer(&profile, &dump->view));
	call_paths_build(&paths, &profile, dump->symbols);
	profile_free(&profile);
	labels_make(&naming.labels, symbols_functions(dump->symbols), LABEL_WHOLE);
	fold(&folder, &naming, &paths);
	if (naming.ambiguous.count) {
		folder_clear(&folder);
		fold(&folder, &naming, &paths);
	}
	call_paths_free(&paths);
	print_paths(&folder);
	folder_clear(&folder);
	labels_free(&naming.labels);
	idmap_free(&naming.ambiguous);
	return EXIT_SUCCESS;
}
