/*
 * Notes where the kernel's modules lie, and saves the lines of /proc/kallsyms that the sampled
 * addresses need, and no others.
 */
#include "apc/protocol.h"
#include "gator-record/recorder.h"
#include "machine/kallsyms.h"
#include "machine/sysfs.h"
#include "perf/kernel-needs.h"
#include "util/file.h"

#include <string.h>
#include <unistd.h>

/* More than the largest page. */
#define BLOCK_SIZE (68 * KIB)

struct kernel_symbols {
	struct recorder *recorder;
	struct kernel_needs needs;
};

/* A flight recorder needs only those of a snapshot's events. */
static void observe(void *self, const struct event *event)
{
	struct kernel_symbols *symbols = self;

	if (symbols->recorder->writer)
		kernel_needs_observe(&symbols->needs, event);
}

static void keep_nearest(struct kernel_needs *needs, char *lines)
{
	struct kernel_symbol symbol;

	for (char *line; (line = strsep(&lines, "\n"));) {
		struct buffer *kept = kallsyms_parse(line, &symbol)
					      ? kernel_needs_offer(needs, symbol.address)
					      : NULL;

		if (kept)
			buffer_printf(kept, "%s\n", line);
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
static void scan(int fd, struct kernel_needs *needs)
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
		    kernel_needs_from(needs, previous_start) != kernel_needs_from(needs, start))
			keep_nearest(needs, previous);
		text_start = text_start ? text_start : start;
		if (start && needs->all.items[0].address >= text_start &&
		    kernel_needs_from(needs, start) == needs->all.count)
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
	struct error error;

	if (!kernel_needs_settle(&symbols->needs))
		return;
	int fd = file_open_regular(AT_FDCWD, "/proc/kallsyms");

	scan(fd, &symbols->needs);
	file_close(&fd);
	kernel_needs_list(&symbols->needs, &text);
	if (!text.size)
		recorder_warn(
			symbols->recorder, DOUBT_SYMBOLS,
			"show them with: sudo sysctl kernel.kptr_restrict=0",
			"kernel functions have no names, because /proc/kallsyms hides its addresses");
	else if (apc_output_write(&symbols->recorder->output, APC_KALLSYMS_FILE, &text, &error) < 0)
		recorder_warn(symbols->recorder, DOUBT_SYMBOLS, NULL, "%s", error.cause);
	buffer_free(&text);
}

static void close_source(void *self)
{
	kernel_needs_free(&((struct kernel_symbols *)self)->needs);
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
