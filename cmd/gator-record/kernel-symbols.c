/* Saves the lines of /proc/kallsyms that the sampled addresses need, and no others. */
#include "apc/protocol.h"
#include "gator-record/recorder.h"
#include "machine/kallsyms.h"
#include "util/idmap.h"

#include <stdio.h>
#include <string.h>

struct kernel_symbols {
	struct recorder *recorder;
	struct idmap addresses;
};

/* A sampled address, and the highest symbol between the sampled address below it and itself. */
struct need {
	uint64_t address, symbol_address;
	struct buffer line;
};

typedef VEC(struct need) need_list;

static void observe(void *self, const struct event *event)
{
	struct kernel_symbols *symbols = self;
	const struct location *stack = event->sample.stack;

	/* A caller is looked up just before its return address, as reports do. */
	for (size_t i = 0; i < event->sample.depth && stack[i].image == IMAGE_KERNEL; i++)
		idmap_put(&symbols->addresses, stack[i].offset - (i > 0));
}

static int compare_needs(const void *a, const void *b)
{
	return COMPARE(((const struct need *)a)->address, ((const struct need *)b)->address);
}

static void keep_if_nearest(need_list *needs, uint64_t address, const char *line)
{
	size_t low = 0, high = needs->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (needs->items[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == needs->count || needs->items[low].symbol_address > address)
		return;
	needs->items[low].symbol_address = address;
	needs->items[low].line.size = 0;
	buffer_add_text(&needs->items[low].line, line);
}

static void scan(FILE *list, need_list *needs)
{
	uint64_t lowest = needs->items[0].address, highest = needs->items[needs->count - 1].address;
	uint64_t text_start = 0;
	struct kernel_symbol symbol;
	char line[1024];

	while (fgets_unlocked(line, sizeof(line), list)) {
		if (!kallsyms_parse(line, &symbol))
			continue;
		text_start = text_start ? text_start : symbol.address;

		/* The kernel's own symbols are sorted, and each line costs it time to produce. */
		if (!symbol.module.size && lowest >= text_start && symbol.address > highest)
			break;
		keep_if_nearest(needs, symbol.address, line);
	}
}

static int finish(void *self, struct error *error)
{
	struct kernel_symbols *symbols = self;
	struct buffer text = { 0 };
	need_list needs = { 0 };
	int result;

	idmap_foreach(slot, &symbols->addresses)
		vec_push(&needs, (struct need){ .address = slot->key });
	if (!needs.count)
		return 0;
	vec_sort(&needs, compare_needs);

	FILE *list = fopen("/proc/kallsyms", "re");
	char block[16 * KIB];

	if (list) {
		/* stdio would ask /proc for 1 KiB at a time. */
		setvbuf(list, block, _IOFBF, sizeof(block));
		scan(list, &needs);
		fclose(list);
	}
	vec_foreach(need, &needs) {
		buffer_add(&text, need->line.data, need->line.size);
		buffer_free(&need->line);
	}
	if (text.size) {
		result = apc_output_write(&symbols->recorder->output, APC_KALLSYMS_FILE, &text,
					  error);
	} else {
		error_set(
			error,
			"kernel functions have no names, because /proc/kallsyms hides its addresses");
		result = fail_remedy(error, "show them with: sudo sysctl kernel.kptr_restrict=0");
	}
	vec_free(&needs);
	buffer_free(&text);
	return result;
}

static void close_source(void *self)
{
	idmap_free(&((struct kernel_symbols *)self)->addresses);
	free(self);
}

int kernel_symbols_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .observe = observe,
							     .finish = finish,
							     .close = close_source };
	struct kernel_symbols *symbols = xzalloc(1, sizeof(*symbols));

	(void)error;
	symbols->recorder = recorder;
	recorder_add_source(recorder, &operations, symbols);
	return 0;
}
