/*
 * What analysis will need of the sampled programs: how to recognise each, and copies of those that
 * it could not find.
 */
#include "apc/copies.h"
#include "cli/cli.h"
#include "elf/identity.h"
#include "gator-record/flight/flight.h"
#include "gator-record/images/holdings.h"
#include "util/file.h"
#include "util/text.h"

#include <unistd.h>

struct sampled_image {
	uint32_t image;
	size_t fact;     /* its place among the capture's images */
	uint64_t frames; /* how often it was on a stack */
};

struct images {
	struct recorder *recorder;
	VEC(struct sampled_image) sampled;
	VEC(size_t) place_by_image; /* in `sampled`, plus one */
	struct holdings holdings;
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
	vec_push(&images->sampled,
		 (struct sampled_image){ .image = image, .fact = facts->images.count });
	vec_push(&facts->images, fact);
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
		images->sampled.items[*place - 1].frames++;
		holdings_use(&images->holdings, image, owner, event->time);
		previous = image;
	}
}

static void release_unused(void *self, int64_t now)
{
	struct images *images = self;
	struct recorder *recorder = images->recorder;

	if (recorder->flight && recorder->perf)
		holdings_sweep(&images->holdings, now,
			       flight_history(recorder->flight)->whole_from);
}

static void check_given_images(const struct recorder *recorder)
{
	vec_foreach(path, &recorder->capture.settings.images)
		if (access(*path, R_OK) < 0)
			cli_warn("image %s cannot be copied at present: %m", *path);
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
		if (!sampled->frames)
			continue;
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
		int map = image_is_jit_map(fact->path)
				  ? holdings_open_jit_map(&images->holdings, sampled->image)
				  : -1;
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

	holdings_free(&images->holdings);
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
	images->recorder = images->holdings.recorder = recorder;
	recorder_add_source(recorder, &operations, images);
	if (recorder->flight)
		check_given_images(recorder);
	else
		copy_given_images(recorder);
	return 0;
}
