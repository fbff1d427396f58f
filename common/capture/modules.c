#include "capture/modules.h"

#include "util/slice.h"

/* How many start at or below the address. */
static size_t count_up_to(const module_list *modules, uint64_t address)
{
	size_t low = 0, high = modules->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (modules->items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A cookie has only a name, so that must not be one that an image could have, or be stored amiss.
 */
static bool is_module_name(const char *name)
{
	static const char allowed[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

	return *name && !name[strspn(name, allowed)];
}

void modules_add(module_list *modules, struct kernel_module module)
{
	if (modules->count == MODULES_MAX || !module.start || module.size > INT64_MAX ||
	    !is_module_name(module.name) || modules_named(modules, slice_of(module.name)))
		return;
	size_t place = count_up_to(modules, module.start);

	vec_push(modules, module);
	memmove(&modules->items[place + 1], &modules->items[place],
		(modules->count - 1 - place) * sizeof(module));
	modules->items[place] = module;
}

/* From Linux 6.4 the size takes in data that lies elsewhere, so a module ends by the next one. */
const struct kernel_module *modules_at(const module_list *modules, uint64_t address)
{
	size_t count = count_up_to(modules, address);
	const struct kernel_module *module = count ? &modules->items[count - 1] : NULL;

	return module && address - module->start < module->size ? module : NULL;
}

const struct kernel_module *modules_named(const module_list *modules, struct slice name)
{
	vec_foreach(module, modules)
		if (strlen(module->name) == name.size &&
		    memcmp(module->name, name.data, name.size) == 0)
			return module;
	return NULL;
}
