#include "apc/copies.h"

#include "apc/protocol.h"
#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <unistd.h>

/* The most that is copied, in all, without being asked for. */
#define COPIES_MAX (256 * MIB)

int apc_copy_file(const struct apc_output *output, int fd, const char *name, struct error *error)
{
	int to = apc_output_open(output, name, error);
	int result = to < 0 ? -1 : file_copy_fd(fd, 0, to);

	if (to >= 0 && result < 0) {
		error_set(error, "cannot copy %s into the capture: %m", name);
		unlinkat(output->fd, name, 0);
	}
	file_close(&to);
	return result;
}

bool apc_name_is_taken(const struct apc_output *output, const char *name)
{
	return apc_name_is_reserved(name) || faccessat(output->fd, name, F_OK, 0) == 0;
}

static int take_room(struct apc_copies *copies, int fd, const struct capture_image *image,
		     struct error *error)
{
	struct stat status;

	if (*image->path != '/' || image_is_jit_map(image->path) || fstat(fd, &status) < 0)
		return 0;
	if (copies->size + status.st_size > COPIES_MAX) {
		error_set(
			error,
			"%s is no longer at that path, and is too large to keep: copies are limited to %s in all",
			image->file ? image->file : image->path, format_size(COPIES_MAX).text);
		return fail_remedy(error, "give it to gator-dump with --image");
	}
	copies->size += status.st_size;
	return 0;
}

int apc_copies_add(struct apc_copies *copies, int fd, struct capture_image *image,
		   struct error *error)
{
	bool is_vdso = text_equal(image->path, "[vdso]");
	const char *name = is_vdso ? APC_VDSO_FILE : path_base(image->path);

	for (int number = 2; !is_vdso && apc_name_is_taken(copies->output, name); number++)
		name = pool_printf(copies->pool, "%.200s.%d", path_base(image->path), number);
	if (take_room(copies, fd, image, error) < 0 ||
	    apc_copy_file(copies->output, fd, name, error) < 0)
		return -1;
	image->copy = name;
	return 0;
}
