/*
 * What analysis will need of the sampled programs: how to recognise each, and copies of those that
 * it could not find.
 */
#include "apc/copies.h"
#include "cli/cli.h"
#include "elf/identity.h"
#include "gator-record/flight/flight.h"
#include "gator-record/images/jit-map.h"
#include "gator-record/perf/session.h"
#include "util/file.h"
#include "util/text.h"

#include <unistd.h>

/* A flight recorder holds a file for so long after its last sample at least, and looks this often.
 */
#define HOLD_NS    (6 * NS_PER_SEC)
#define RELEASE_NS (3 * NS_PER_SEC)

struct sampled_image {
	uint32_t image;
	size_t fact;     /* its place among the capture's images */
	uint64_t frames; /* how often it was on a stack */
	int64_t last_seen;
	bool is_held;
	struct jit_map jit_map;
};

struct images {
	struct recorder *recorder;
	VEC(struct sampled_image) sampled;
	VEC(size_t) place_by_image; /* in `sampled`, plus one */
	int64_t released_at;
};

static void copy_given_image(struct recorder *recorder, const char *path)
{
	int fd = file_open_regular(AT_FDCWD, path);
	struct error error;

	if (fd < 0)
		recorder_warn(recorder, DOUBT_RECORDER, NULL, "image %s is not copied: %m", path);
	else if (apc_name_is_taken(&recorder->output, path_base(path)))
		recorder_warn(recorder, DOUBT_RECORDER,
			      "give it to gator-dump with --image instead",
			      "image %s is not copied: the capture already has a file of that name",
			      path);
	else if (apc_copy_file(&recorder->output, fd, path_base(path), &error) < 0)
		recorder_warn(recorder, DOUBT_RECORDER, NULL, "%s", error.cause);
	file_close(&fd);
}

static void describe_file(struct recorder *recorder, uint32_t image, int32_t tid,
			  struct capture_image *fact)
{
	struct pool *pool = &recorder->capture.facts.pool;
	const struct mapped_file *file = mapped_files_get(recorder->files, image);
	int fd = mapped_files_open(recorder->files, image, tid);

	fact->file = text_equal(file->path, fact->path) ? NULL : file->path;
	fact->build_id = pool_strdup(pool, file->build_id);
	fact->unseen = !file->was_seen;
	if (fact->build_id || fact->unseen)
		return;
	fact->checksum = elf_code_checksum(fd, pool);
	fact->size = file->status.st_size;
	fact->modified_ns = file_modified_ns(&file->status);
}

/* Now and not at the end, in case the process exits or the recorder is killed. */
static void add_sampled(struct images *images, uint32_t image, int32_t tid)
{
	struct recorder *recorder = images->recorder;
	struct capture_facts *facts = &recorder->capture.facts;
	struct capture_image fact = { .path = intern_get(&recorder->images, image) };

	if (*fact.path == '/' && !image_is_jit_map(fact.path))
		describe_file(recorder, image, tid, &fact);
	vec_push(&images->sampled, (struct sampled_image){ .image = image,
							   .fact = facts->images.count,
							   .jit_map.directory = -1 });
	vec_push(&facts->images, fact);
}

static void hold(struct recorder *recorder, struct sampled_image *sampled, int32_t tid)
{
	const char *path = intern_get(&recorder->images, sampled->image);

	if (image_is_jit_map(path))
		sampled->jit_map = jit_map_find(path);
	else
		mapped_files_open(recorder->files, sampled->image, tid);
	sampled->is_held = true;
}

static void observe(void *self, const struct event *event)
{
	struct images *images = self;
	int32_t owner = event->kind == EVENT_WAKEUP ? event->sample.waker.tid : event->tid;
	uint64_t previous = IMAGE_KERNEL;

	for (size_t i = 0; i < event->sample.depth; i++) {
		uint64_t image = event->sample.stack[i].image;

		if (image == previous || image <= IMAGE_UNKNOWN)
			continue;
		size_t *place = vec_at(&images->place_by_image, image);

		if (!*place) {
			add_sampled(images, image, owner);
			*place = images->sampled.count;
		}
		struct sampled_image *sampled = &images->sampled.items[*place - 1];

		if (!sampled->is_held)
			hold(images->recorder, sampled, owner);
		sampled->frames++;
		sampled->last_seen = event->time;
		previous = image;
	}
}

static void list_mapped(const struct recorder *recorder, struct idmap *mapped)
{
	idmap_foreach(slot, &tracker_tasks(recorder->perf->tracker)->processes) {
		const struct maps *maps = &((const struct task_process *)slot->pointer)->maps;

		for (const struct mapping *at = NULL; (at = maps_next(maps, at));)
			idmap_put(mapped, at->image);
	}
}

static void release(struct images *images, uint32_t image, int64_t unused_since)
{
	struct recorder *recorder = images->recorder;
	size_t place = *vec_at(&images->place_by_image, image);
	struct sampled_image *sampled = place ? &images->sampled.items[place - 1] : NULL;

	if (sampled && sampled->last_seen >= unused_since)
		return;
	mapped_files_release(recorder->files, image);
	unwinder_forget(recorder->perf->unwinder, image);
	if (sampled) {
		jit_map_release(&sampled->jit_map);
		sampled->is_held = false;
	}
}

/* Otherwise a recording without end would keep every deleted program on its disk, and in memory. */
static void release_unused(void *self, int64_t now)
{
	struct images *images = self;
	struct recorder *recorder = images->recorder;
	struct idmap mapped = { 0 };

	if (!recorder->flight || !recorder->perf || now - images->released_at < RELEASE_NS)
		return;
	int64_t kept_from = flight_history(recorder->flight)->whole_from;

	images->released_at = now;
	list_mapped(recorder, &mapped);
	for (uint32_t image = 0; image < intern_count(&recorder->images); image++)
		if (!idmap_find(&mapped, image))
			release(images, image, MIN(kept_from, now - HOLD_NS));
	idmap_free(&mapped);
}

static void copy_given_images(struct recorder *recorder)
{
	vec_foreach(path, &recorder->capture.settings.images)
		copy_given_image(recorder, *path);
}

static void rewind_images(void *self)
{
	struct images *images = self;

	vec_foreach(sampled, &images->sampled)
		sampled->frames = 0;
	copy_given_images(images->recorder);
}

/* A snapshot lists only its own. They are still in the order of the facts. */
static void drop_unseen(struct images *images)
{
	struct capture_facts *facts = &images->recorder->capture.facts;
	size_t kept = 0;

	vec_foreach(sampled, &images->sampled) {
		if (!sampled->frames) {
			jit_map_release(&sampled->jit_map);
			continue;
		}
		facts->images.items[kept] = facts->images.items[sampled->fact];
		sampled->fact = kept;
		images->sampled.items[kept++] = *sampled;
	}
	facts->images.count = images->sampled.count = kept;
}

static bool was_given_as_image(const struct recorder *recorder, const struct mapped_file *file)
{
	int fd = file_open_regular(recorder->output.fd, path_base(file->path));
	struct pool pool = { 0 };
	const char *build_id = file->build_id ? elf_build_id(fd, &pool) : NULL;
	bool was_given = build_id && text_equal(build_id, file->build_id);

	pool_free(&pool);
	file_close(&fd);
	return was_given;
}

/* Returns the descriptor of a program that only the capture can keep, or -1. */
static int program_to_keep(struct recorder *recorder, uint32_t image)
{
	const struct mapped_file *file = mapped_files_get(recorder->files, image);

	/* An equal build id will not do: the linker leaves the names of functions out of it. */
	if (mapped_file_is_at_its_path(file))
		return -1;
	int fd = mapped_files_open(recorder->files, image, 0);

	return elf_has_magic(fd) && !was_given_as_image(recorder, file) ? fd : -1;
}

static int compare_use(const void *a, const void *b)
{
	return COMPARE(((const struct sampled_image *)b)->frames,
		       ((const struct sampled_image *)a)->frames);
}

static void finish(void *self)
{
	struct images *images = self;
	struct recorder *recorder = images->recorder;
	struct apc_copies copies = { .output = &recorder->output,
				     .pool = &recorder->capture.facts.pool };
	struct error error;

	drop_unseen(images);
	vec_sort(&images->sampled, compare_use);
	vec_foreach(sampled, &images->sampled) {
		struct capture_image *fact = &recorder->capture.facts.images.items[sampled->fact];
		int map = image_is_jit_map(fact->path) ? jit_map_open(&sampled->jit_map) : -1;
		int program = *fact->path == '/'
				      ? program_to_keep(recorder, sampled->image)
				      : mapped_files_open(recorder->files, sampled->image, 0);

		if ((map >= 0 || elf_has_magic(program)) &&
		    apc_copies_add(&copies, map >= 0 ? map : program, fact, &error) < 0)
			recorder_warn(recorder, DOUBT_SYMBOLS, *error.remedy ? error.remedy : NULL,
				      "%s", error.cause);
		file_close(&map);
	}
	if (mapped_files_ran_short(recorder->files))
		recorder_warn(
			recorder, DOUBT_SYMBOLS, "raise ulimit -Hn",
			"some programs lack their names and call stacks, because the recorder could open no more files");
}

static void close_source(void *self)
{
	struct images *images = self;

	vec_foreach(sampled, &images->sampled)
		jit_map_release(&sampled->jit_map);
	vec_free(&images->sampled);
	vec_free(&images->place_by_image);
	free(images);
}

int images_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .observe = observe,
							     .tick = release_unused,
							     .finish = finish,
							     .rewind = rewind_images,
							     .close = close_source };
	struct images *images = xzalloc(1, sizeof(*images));

	(void)error;
	images->recorder = recorder;
	recorder_add_source(recorder, &operations, images);
	if (!recorder->flight)
		copy_given_images(recorder);
	vec_foreach(path, &recorder->capture.settings.images)
		if (recorder->flight && access(*path, R_OK) < 0)
			cli_warn("image %s cannot be copied at present: %m", *path);
	return 0;
}
