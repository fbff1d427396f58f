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
