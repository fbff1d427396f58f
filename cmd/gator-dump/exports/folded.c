/* Folded stacks, as flame graph tools take them: "thread;outermost;...;leaf samples". */
#include "gator-dump/analysis/call-paths.h"
#include "gator-dump/reports.h"
#include "util/text.h"

#include <stdio.h>

struct folder {
	struct intern names;                            /* as printed */
	VEC(uint32_t) name_by_thread, name_by_function; /* plus one */
	struct intern paths;                            /* arrays of names */
	VEC(int64_t) samples;                           /* by path */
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

static void fold(struct folder *folder, const struct call_paths *paths)
{
	function_list functions = { 0 };
	VEC(uint32_t) path = { 0 };

	vec_foreach(tally, &paths->tallies) {
		const struct thread *thread = tally->thread;

		call_paths_list(paths, tally->path, &functions);
		path.count = 0;
		vec_push(&path, name_of(folder, vec_at(&folder->name_by_thread, thread->index),
					thread->name));
		for (size_t i = functions.count; i-- > 0;) {
			const struct function *function = functions.items[i];

			vec_push(&path,
				 name_of(folder, vec_at(&folder->name_by_function, function->index),
					 function->name));
		}
		*vec_at(&folder->samples,
			intern_bytes(&folder->paths, path.items, path.count * sizeof(uint32_t))) +=
			tally->weight;
	}
	vec_free(&path);
	vec_free(&functions);
}

static void print_paths(const struct folder *folder)
{
	struct buffer line = { 0 };

	for (size_t i = 0; i < folder->samples.count; i++) {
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
		       folder->samples.items[i]);
	}
	buffer_free(&line);
}

int export_folded(struct dump *dump)
{
	struct folder folder = { 0 };
	struct profile profile;
	struct call_paths paths;

	replay_for(&dump->view, profile_observer(&profile, &dump->view));
	call_paths_build(&paths, &profile, dump->symbols);
	profile_free(&profile);
	fold(&folder, &paths);
	call_paths_free(&paths);
	print_paths(&folder);
	intern_free(&folder.names);
	intern_free(&folder.paths);
	vec_free(&folder.name_by_thread);
	vec_free(&folder.name_by_function);
	vec_free(&folder.samples);
	return EXIT_SUCCESS;
}
