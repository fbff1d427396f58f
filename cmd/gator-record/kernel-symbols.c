/*
 * Notes where the kernel's modules lie, and saves the lines of /proc/kallsyms that the sampled
 * addresses need, and no others.
 */
#include "apc/protocol.h"
#include "capture/stacks.h"
#include "gator-record/recorder.h"
#include "machine/kallsyms.h"
#include "machine/sysfs.h"
#include "util/file.h"
#include "util/idmap.h"

#include <string.h>
#include <unistd.h>

/* More than the largest page. */
#define BLOCK_SIZE (68 * KIB)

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
	size_t depth = event->sample.depth;

	for (size_t i = 0; i < depth && stack[i].image == IMAGE_KERNEL; i++)
		idmap_put(&symbols->addresses,
			  stack[i].offset - !stack_frame_is_exact(stack, depth, i));
}

static int compare_needs(const void *a, const void *b)
{
	return COMPARE(((const struct need *)a)->address, ((const struct need *)b)->address);
}

/* The first need at or above an address, or the end. */
static size_t first_need_from(const need_list *needs, uint64_t address)
{
	size_t low = 0, high = needs->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (needs->items[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void keep_nearest(need_list *needs, char *lines)
{
	struct kernel_symbol symbol;

	for (char *line; (line = strsep(&lines, "\n"));) {
		size_t place = kallsyms_parse(line, &symbol)
				       ? first_need_from(needs, symbol.address)
				       : needs->count;

		if (place == needs->count || needs->items[place].symbol_address > symbol.address)
			continue;
		needs->items[place].symbol_address = symbol.address;
		needs->items[place].line.size = 0;
		buffer_printf(&needs->items[place].line, "%s\n", line);
	}
}

/* The address at which a block begins, if that is with one of the kernel's own functions; or 0. */
static uint64_t start_of(const char *block)
{
	char *line = xstrndup(block, strcspn(block, "\n"));
	struct kernel_symbol symbol;
	bool is_own = kallsyms_parse(line, &symbol) && !symbol.module.size;

	free(line);
	return is_own ? symbol.address : 0;
}

/*
 * The kernel gives whole lines, about a page at a time, and its own symbols come first and are
 * sorted. So most blocks need not be parsed. Nor need the rest be asked for, which costs the kernel
 * more than all else that the recorder does, unless a module was sampled.
 */
static void scan(int fd, need_list *needs)
{
	static char blocks[2][BLOCK_SIZE];
	char *previous = blocks[0], *block = blocks[1];
	uint64_t text_start = 0, previous_start = 0;
	ssize_t size;

	do {
		size = read(fd, block, BLOCK_SIZE - 1);
		block[MAX(size, 0)] = '\0';

		uint64_t start = start_of(block);
		char *spare = previous;

		if (!start || !previous_start ||
		    first_need_from(needs, previous_start) != first_need_from(needs, start))
			keep_nearest(needs, previous);
		text_start = text_start ? text_start : start;
		if (start && needs->items[0].address >= text_start &&
		    first_need_from(needs, start) == needs->count)
			return;
		previous = block;
		previous_start = start;
		block = spare;
	} while (size > 0);
}

static void finish(void *self)
{
	struct kernel_symbols *symbols = self;
	struct buffer text = { 0 };
	need_list needs = { 0 };
	struct error error;

	idmap_foreach(slot, &symbols->addresses)
		vec_push(&needs, (struct need){ .address = slot->key });
	if (!needs.count)
		return;
	vec_sort(&needs, compare_needs);

	int fd = file_open_regular(AT_FDCWD, "/proc/kallsyms");

	scan(fd, &needs);
	file_close(&fd);
	vec_foreach(need, &needs) {
		buffer_add(&text, need->line.data, need->line.size);
		buffer_free(&need->line);
	}
	if (!text.size)
		recorder_warn(
			symbols->recorder, DOUBT_SYMBOLS,
			"show them with: sudo sysctl kernel.kptr_restrict=0",
			"kernel functions have no names, because /proc/kallsyms hides its addresses");
	else if (apc_output_write(&symbols->recorder->output, APC_KALLSYMS_FILE, &text, &error) < 0)
		recorder_warn(symbols->recorder, DOUBT_SYMBOLS, NULL, "%s", error.cause);
	vec_free(&needs);
	buffer_free(&text);
}

static void close_source(void *self)
{
	idmap_free(&((struct kernel_symbols *)self)->addresses);
	free(self);
}

/* A line reads "name size users dependants state address". A hidden address is 0. */
static void find_modules(struct capture_facts *facts)
{
	struct buffer scratch = { 0 };
	char *lines = machine_read(&scratch, "/proc/modules");

	for (char *line; (line = strsep(&lines, "\n"));) {
		const char *name = strsep(&line, " "), *address = line ? strstr(line, " 0x") : NULL;

		if (address)
			modules_add(&facts->modules,
				    (struct kernel_module){ .name = pool_strdup(&facts->pool, name),
							    .start = strtoull(address, NULL, 16),
							    .size = strtoull(line, NULL, 10) });
	}
	buffer_free(&scratch);
}

int kernel_symbols_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .observe = observe,
							     .finish = finish,
							     .close = close_source };
	struct kernel_symbols *symbols = xzalloc(1, sizeof(*symbols));

	(void)error;
	symbols->recorder = recorder;
	if (!recorder_excludes_kernel(recorder))
		find_modules(&recorder->capture.facts);
	recorder_add_source(recorder, &operations, symbols);
	return 0;
}
