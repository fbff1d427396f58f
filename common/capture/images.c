#include "capture/images.h"

#include "util/text.h"

void images_init(struct intern *images)
{
	intern_text(images, "[kernel]");
	intern_text(images, "[unknown]");
}

bool image_is_jit_map(const char *path)
{
	return text_starts_with(path, JIT_MAP_PREFIX) && text_ends_with(path, ".map") &&
	       !strchr(path + strlen(JIT_MAP_PREFIX), '/');
}

void image_add_sysroot_paths(string_list *paths, const char *root, const char *path,
			     struct pool *pool)
{
	vec_push(paths, pool_printf(pool, "%s/%s", root, path + (*path == '/')));

	/* Where /lib is a link to /usr/lib the target names one, and a toolchain has the other. */
	if (text_starts_with(path, "/usr/"))
		vec_push(paths, pool_printf(pool, "%s%s", root, path + strlen("/usr")));
	vec_push(paths, pool_printf(pool, "%s/lib/%s", root, path_base(path)));
}
