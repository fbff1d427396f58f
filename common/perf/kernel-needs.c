#include "perf/kernel-needs.h"

#include "capture/stacks.h"

void kernel_needs_free(struct kernel_needs *needs)
{
	vec_foreach(need, &needs->all)
		buffer_free(&need->line);
	vec_free(&needs->all);
	idmap_free(&needs->addresses);
}

void kernel_needs_observe(struct kernel_needs *needs, const struct event *event)
{
	const struct location *stack = event->sample.stack;
	size_t depth = event->sample.depth;

	for (size_t i = 0; i < depth && stack[i].image == IMAGE_KERNEL; i++)
		idmap_put(&needs->addresses,
			  stack[i].offset - !stack_frame_is_exact(stack, depth, i));
}

static int compare_needs(const void *a, const void *b)
{
	return COMPARE(((const struct kernel_need *)a)->address,
		       ((const struct kernel_need *)b)->address);
}

bool kernel_needs_settle(struct kernel_needs *needs)
{
	idmap_foreach(slot, &needs->addresses)
		vec_push(&needs->all, (struct kernel_need){ .address = slot->key });
	vec_sort(&needs->all, compare_needs);
	return needs->all.count;
}

size_t kernel_needs_from(const struct kernel_needs *needs, uint64_t address)
{
	size_t low = 0, high = needs->all.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (needs->all.items[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct buffer *kernel_needs_offer(struct kernel_needs *needs, uint64_t address)
{
	size_t place = kernel_needs_from(needs, address);

	if (place == needs->all.count || needs->all.items[place].symbol_address > address)
		return NULL;
	struct kernel_need *need = &needs->all.items[place];

	need->symbol_address = address;
	need->line.size = 0;
	return &need->line;
}

void kernel_needs_list(const struct kernel_needs *needs, struct buffer *text)
{
	vec_foreach(need, &needs->all)
		buffer_add(text, need->line.data, need->line.size);
}
