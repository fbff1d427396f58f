#include "gator-record/waits/kernel-stacks.h"

#include "machine/kallsyms.h"
#include "util/slice.h"

#include <linux/perf_event.h>
#include <stdio.h>

#define AMBIGUOUS UINT64_MAX

/* Takes a line such as "[<0>] do_wait+0x5b/0xf0" off the stack. Old kernels end with a number. */
static bool take_frame(struct slice *stack, struct slice *name, uint64_t *offset)
{
	struct slice line = slice_take(stack, '\n');

	slice_take(&line, ' ');
	*name = slice_take(&line, '+');
	*offset = line.size ? strtoull(line.data, NULL, 16) : 0;
	return line.size;
}

void kernel_names_want(struct kernel_names *names, const char *stack)
{
	struct slice rest = slice_of(stack ? stack : ""), name;
	uint64_t offset;

	while (take_frame(&rest, &name, &offset))
		vec_at(&names->addresses, intern_bytes(&names->wanted, name.data, name.size));
}

void kernel_names_find(struct kernel_names *names)
{
	FILE *list = names->addresses.count ? fopen("/proc/kallsyms", "re") : NULL;
	struct kernel_symbol symbol;
	char *line = NULL;
	size_t room = 0;

	if (!list)
		return;
	while (getline(&line, &room, list) > 0) {
		uint32_t number =
			kallsyms_parse(line, &symbol)
				? intern_find(&names->wanted, symbol.name.data, symbol.name.size)
				: INTERN_NONE;

		if (number != INTERN_NONE)
			names->addresses.items[number] =
				names->addresses.items[number] ? AMBIGUOUS : symbol.address;
	}
	free(line);
	fclose(list);
}

void kernel_names_add_chain(const struct kernel_names *names, const char *stack,
			    address_list *chain)
{
	struct slice rest = slice_of(stack ? stack : ""), name;
	size_t before = chain->count;
	uint64_t offset;

	vec_push(chain, PERF_CONTEXT_KERNEL);
	while (take_frame(&rest, &name, &offset)) {
		uint32_t number = intern_find(&names->wanted, name.data, name.size);
		uint64_t start = number == INTERN_NONE ? 0 : names->addresses.items[number];

		if (!start || start == AMBIGUOUS) {
			chain->count = before;
			return;
		}

		/* A leaf is taken to be exact, but this one too is a return address. */
		vec_push(chain, start + offset - (chain->count == before + 1 && offset));
	}
}

void kernel_names_free(struct kernel_names *names)
{
	intern_free(&names->wanted);
	vec_free(&names->addresses);
}
