/* What analysis will need of the sampled programs: build ids, and copies of what is only here. */
#include "apc/protocol.h"
#include "elf/build-id.h"
#include "gator-record/recorder.h"
#include "perf/maps.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct images {
	struct recorder *recorder;
	VEC(bool) sampled; /* by image */
};

static int copy_file(struct recorder *recorder, int from, const char *name, struct error *error)
{
	int to = apc_output_open(&recorder->output, name, error);
	int result = to < 0 ? -1 : file_copy_fd(from, to);

	if (to >= 0 && result < 0) {
		error_set(error, "cannot copy %s into the capture: %m", name);
		unlinkat(recorder->output.fd, name, 0);
	}
	file_close(&to);
	file_close(&from);
	return result;
}

static void copy_image(struct recorder *recorder, const char *path)
{
	const char *name = path_base(path);
	int fd = file_open_regular(AT_FDCWD, path);
	struct error error;

	if (fd < 0) {
		recorder_warn(recorder, NULL, "image %s is not copied: %m", path);
	} else if (apc_name_is_reserved(name) ||
		   faccessat(recorder->output.fd, name, F_OK, 0) == 0) {
		recorder_warn(recorder, "give it to gator-dump with --image instead",
			      "image %s is not copied: the capture already has a file of that name",
			      path);
		file_close(&fd);
	} else if (copy_file(recorder, fd, name, &error) < 0) {
		recorder_warn(recorder, NULL, "%s", error.cause);
	}
}

static void observe(void *self, const struct event *event)
{
	struct images *images = self;
	struct capture_facts *facts = &images->recorder->capture.facts;

	for (size_t i = 0; i < event->sample.depth; i++) {
		uint32_t image = event->sample.stack[i].image;
		bool *sampled = vec_at(&images->sampled, image);

		if (*sampled || image <= IMAGE_UNKNOWN)
			continue;
		const char *path = intern_get(&images->recorder->images, image);

		/* Now and not at the end, in case the file is rebuilt or the recorder is killed. */
		*sampled = true;
		vec_push(&facts->images,
			 (struct capture_image){
				 .path = path,
				 .build_id =
					 *path == '/' ? build_id_of(path, &facts->pool) : NULL });
	}
}

/* The vDSO is in no file, but every process of our word size has the one that we have. */
static int save_vdso(struct recorder *recorder, struct capture_image *image, struct error *error)
{
	struct buffer listing = { 0 };
	struct maps own = { 0 };
	int result = 0;

	if (file_read(AT_FDCWD, "/proc/self/maps", 16 * MIB, &listing) == 0)
		maps_add_listing(&own, &recorder->images, 0, listing.data);
	vec_foreach(mapping, &own.sorted) {
		struct buffer code = { .data = (char *)(uintptr_t)mapping->start,
				       .size = mapping->end - mapping->start };

		if (!text_equal(intern_get(&recorder->images, mapping->image), image->path))
			continue;
		result = apc_output_write(&recorder->output, APC_VDSO_FILE, &code, error);
		image->copy = result == 0 ? APC_VDSO_FILE : NULL;
	}
	maps_free(&own);
	buffer_free(&listing);
	return result;
}

/* Anyone can put a link in /tmp, and root must not copy a secret for them. */
static int save_jit_map(struct recorder *recorder, struct capture_image *image, struct error *error)
{
	int fd = open(image->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_nlink != 1) {
		file_close(&fd);
		return 0;
	}
	if (copy_file(recorder, fd, path_base(image->path), error) < 0)
		return -1;
	image->copy = path_base(image->path);
	return 0;
}

static int finish(void *self, struct error *error)
{
	struct recorder *recorder = ((struct images *)self)->recorder;
	int result = 0;

	vec_foreach(image, &recorder->capture.facts.images) {
		if ((text_equal(image->path, "[vdso]") && save_vdso(recorder, image, error) < 0) ||
		    (image_is_jit_map(image->path) && save_jit_map(recorder, image, error) < 0))
			result = -1;
	}
	return result;
}

static void close_source(void *self)
{
	vec_free(&((struct images *)self)->sampled);
	free(self);
}

int images_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .observe = observe,
							     .finish = finish,
							     .close = close_source };
	struct images *images = xzalloc(1, sizeof(*images));

	(void)error;
	images->recorder = recorder;
	recorder_add_source(recorder, &operations, images);
	vec_foreach(path, &recorder->capture.settings.images)
		copy_image(recorder, *path);
	return 0;
}
