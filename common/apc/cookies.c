#include "apc/cookies.h"

#include "apc/pack.h"
#include "apc/protocol.h"

struct nameless_process {
	int32_t cookie, pid;
	char *name; /* its first thread's, or else another's, or NULL */
};

void cookies_free(struct cookies *cookies)
{
	vec_foreach(process, &cookies->nameless)
		free(process->name);
	buffer_free(&cookies->names);
	vec_free(&cookies->by_image);
	idmap_free(&cookies->by_module_start);
	idmap_free(&cookies->by_pid);
	vec_free(&cookies->nameless);
	idmap_free(&cookies->nameless_by_cookie);
	idmap_free(&cookies->by_tid);
}

static int32_t next_cookie(struct cookies *cookies)
{
	return COOKIE_FIRST_FILE + cookies->count++;
}

static int32_t name_cookie(struct cookies *cookies, int32_t cookie, const char *name)
{
	size_t before = cookies->names.size;

	pack(&cookies->names, CODE_COOKIE, cookie);
	pack_string(&cookies->names, name);
	*cookies->pending += cookies->names.size - before;
	return cookie;
}

int32_t cookie_of_image(struct cookies *cookies, uint32_t image)
{
	if (image == IMAGE_KERNEL || image == IMAGE_UNKNOWN)
		return image == IMAGE_KERNEL ? COOKIE_KERNEL : COOKIE_UNKNOWN;

	int32_t *cookie = vec_at(&cookies->by_image, image);

	if (!*cookie)
		*cookie = name_cookie(cookies, next_cookie(cookies),
				      intern_get(cookies->images, image));
	return *cookie;
}

int32_t cookie_of_kernel_frame(struct cookies *cookies, uint64_t *address)
{
	const struct kernel_module *module = modules_at(&cookies->facts->modules, *address);

	if (!module)
		return COOKIE_KERNEL;
	struct idmap_slot *slot = idmap_put(&cookies->by_module_start, module->start);

	if (!slot->index)
		slot->index = name_cookie(cookies, next_cookie(cookies), module->name);
	*address -= module->start;
	return (int32_t)slot->index;
}

/* The protocol names a process by its cookie, so one that a log tells of needs a cookie too. */
int32_t cookie_of_link(struct cookies *cookies, const struct event *link)
{
	if (link->thread.image != IMAGE_UNKNOWN || cookies->facts->scope != SCOPE_LOG)
		return cookie_of_image(cookies, link->thread.image);

	struct idmap_slot *slot = idmap_put(&cookies->by_pid, (uint32_t)link->thread.pid);

	if (!slot->index) {
		slot->index = next_cookie(cookies);
		idmap_put(&cookies->nameless_by_cookie, slot->index)->index =
			cookies->nameless.count;
		vec_push(&cookies->nameless,
			 (struct nameless_process){ .cookie = (int32_t)slot->index,
						    .pid = link->thread.pid });
	}
	idmap_put(&cookies->by_tid, (uint32_t)link->tid)->index = slot->index;
	return (int32_t)slot->index;
}

void cookies_note_name(struct cookies *cookies, const struct event *naming)
{
	const struct idmap_slot *cookie = idmap_find(&cookies->by_tid, (uint32_t)naming->tid);
	const struct idmap_slot *place =
		cookie ? idmap_find(&cookies->nameless_by_cookie, cookie->index) : NULL;
	struct nameless_process *process = place ? &cookies->nameless.items[place->index] : NULL;

	if (!process || (process->name && naming->tid != process->pid))
		return;
	free(process->name);
	process->name = xstrdup(naming->thread.name);
}

void cookies_drain(struct cookies *cookies, struct buffer *frame)
{
	vec_foreach(process, &cookies->nameless) {
		char *name = process->name ? process->name : xasprintf("%" PRId32, process->pid);

		name_cookie(cookies, process->cookie, name);
		free(name);
	}
	cookies->nameless.count = 0;
	idmap_free(&cookies->nameless_by_cookie);
	idmap_free(&cookies->by_tid);
	buffer_add(frame, cookies->names.data, cookies->names.size);
	cookies->names.size = 0;
}
