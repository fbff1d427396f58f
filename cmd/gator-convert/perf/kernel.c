#include "gator-convert/perf/kernel.h"

#include "apc/protocol.h"
#include "elf/identity.h"
#include "gator-convert/perf/images.h"
#include "machine/kallsyms.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/slice.h"

#include <stdio.h>

#define KERNEL_PATH "[kernel.kallsyms]"
#define LISTING_MAX (256 * MIB)

/* Of the flags in a symbol's record. */
#define SYMBOL_REMOVED 1

void recorded_kernel_free(struct recorded_kernel *kernel)
{
	kernel_needs_free(&kernel->needs);
	buffer_free(&kernel->generated);
	buffer_free(&kernel->lines);
	pool_free(&kernel->pool);
}

/* It goes by its file, as in /lib/modules/6.1/snd-pcm.ko.xz, or else as [snd_pcm]. */
static void take_module(struct recorded_kernel *kernel, const struct mapping_report *report)
{
	const char *file =
		path_base(report->path) + (*report->path == '[' && !strchr(report->path, '/'));
	char *name = pool_copy(&kernel->pool, file, strcspn(file, ".]"));

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	modules_add(kernel->modules,
		    (struct kernel_module){ .name = name,
					    .start = report->mapping.start,
					    .size = report->mapping.end - report->mapping.start });
}

/* The kernel's own is called "[kernel.kallsyms]_text", and has that symbol's address as its offset.
 */
static void take_mapping(struct recorded_kernel *kernel, const struct mapping_report *report)
{
	struct slice id = report->build_id;

	if (!text_starts_with(report->path, KERNEL_PATH)) {
		take_module(kernel, report);
		return;
	}
	snprintf(kernel->anchor, sizeof(kernel->anchor), "%s", report->path + strlen(KERNEL_PATH));
	kernel->anchor_address = report->mapping.file_offset;
	kernel->build_id = id.size ? text_hex(id.data, id.size, &kernel->pool) : NULL;
}

static void take_symbol(struct recorded_kernel *kernel, const struct perf_event_header *record)
{
	struct cursor in = cursor_over(record + 1, record->size - sizeof(*record));
	struct {
		uint64_t address;
		uint32_t size;
		uint16_t kind, flags;
	} symbol = { 0 };

	take_value(&in, &symbol, sizeof(symbol));

	struct slice name = unpack_c_string(&in);

	if (name.size && !(symbol.flags & SYMBOL_REMOVED))
		buffer_printf(&kernel->generated, "%" PRIx64 " t %.*s\t[%s]\n", symbol.address,
			      (int)strcspn(name.data, " \t\n"), name.data,
			      text_starts_with(name.data, "bpf_") ? "bpf" : "generated");
}

bool recorded_kernel_take(struct recorded_kernel *kernel, const struct perf_event_header *record)
{
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	if (record->type == RECORD_KERNEL_SYMBOL) {
		take_symbol(kernel, record);
		return true;
	}
	if (!perf_record_is_mapping(record) ||
	    (mode != PERF_RECORD_MISC_KERNEL && mode != PERF_RECORD_MISC_GUEST_KERNEL))
		return false;

	struct mapping_report report = { 0 };

	if (mode == PERF_RECORD_MISC_KERNEL && perf_parse_mapping(record, &report))
		take_mapping(kernel, &report);
	return true;
}

static bool is_running_here(const struct recording *recording, const char *build_id,
			    struct pool *pool)
{
	if (!build_id)
		return recording_is_local(recording);
	int fd = file_open_regular(AT_FDCWD, "/sys/kernel/notes");
	const char *own = elf_notes_build_id(fd, pool);

	file_close(&fd);
	return own && text_equal(own, build_id);
}

/* How far the recorded kernel lay from the listed one. False if the listing lacks the anchor. */
static bool find_shift(const struct recorded_kernel *kernel, const char *listing, uint64_t *shift)
{
	struct kernel_symbol symbol;

	for (const char *line = listing; kernel->anchor_address && *line; line += *line == '\n') {
		if (kallsyms_parse(line, &symbol) && slice_is(symbol.name, kernel->anchor)) {
			*shift = kernel->anchor_address - symbol.address;
			return true;
		}
		line = strchrnul(line, '\n');
	}
	return false;
}

static bool read_shifted(const struct recorded_kernel *kernel, const char *path,
			 struct buffer *listing, uint64_t *shift)
{
	debug_trace("searching for the kernel's symbols in %s", path);
	return file_read(AT_FDCWD, path, LISTING_MAX, listing) == 0 &&
	       find_shift(kernel, listing->data, shift);
}

static bool find_listing(struct recorded_kernel *kernel, const struct recording *recording,
			 struct buffer *listing, uint64_t *shift)
{
	const char *build_id =
		kernel->build_id ? kernel->build_id : recording_build_id(recording, KERNEL_PATH);
	struct pool *pool = &kernel->pool;

	if (recording->kallsyms.size) {
		buffer_add(listing, recording->kallsyms.data, recording->kallsyms.size);
		return true;
	}

	/* The running kernel's comes second because it is slow to make, and may hide its addresses.
	 */
	return (build_id &&
		read_shifted(kernel,
			     pool_printf(pool, "%s/kallsyms", build_id_cache_path(build_id, pool)),
			     listing, shift)) ||
	       (is_running_here(recording, build_id, pool) &&
		read_shifted(kernel, "/proc/kallsyms", listing, shift));
}

/* Modules move by themselves, so a listing holds for one only if it has it in the recorded place.
 */
static bool is_in_its_module(const struct recorded_kernel *kernel,
			     const struct kernel_symbol *symbol)
{
	const struct kernel_module *module = modules_at(kernel->modules, symbol->address);

	return module && symbol->module.size == strlen(module->name) + strlen("[]") &&
	       text_starts_with(symbol->module.data + 1, module->name);
}

static void offer_symbols(struct recorded_kernel *kernel, char *listing, uint64_t shift,
			  bool is_exact)
{
	struct kernel_symbol symbol;

	for (char *line; (line = strsep(&listing, "\n"));) {
		if (!kallsyms_parse(line, &symbol) ||
		    (symbol.module.size && !is_exact &&
		     (shift || !is_in_its_module(kernel, &symbol))))
			continue;
		struct buffer *kept = kernel_needs_offer(&kernel->needs, symbol.address + shift);

		if (kept)
			buffer_printf(kept, "%" PRIx64 "%s\n", symbol.address + shift,
				      strchr(line, ' '));
	}
}

/* One that came over a serial line or adb has other line ends. */
static int read_given(const char *path, struct buffer *listing, struct error *error)
{
	if (file_read(AT_FDCWD, path, LISTING_MAX, listing) < 0)
		return fail(error, "cannot read %s: %m", path);
	listing->size = make_plain(listing->data, listing->size);
	return 0;
}

int recorded_kernel_settle(struct recorded_kernel *kernel, const struct recording *recording,
			   const struct options *options, struct doubts *doubts,
			   struct error *error)
{
	struct buffer listing = { 0 };
	uint64_t shift = 0;

	if (options->kallsyms && read_given(options->kallsyms, &listing, error) < 0) {
		buffer_free(&listing);
		return -1;
	}
	bool is_unplaced = options->kallsyms &&
			   !find_shift(kernel, buffer_text(&listing), &shift) &&
			   kernel->anchor_address && *kernel->anchor;
	bool is_needed = kernel_needs_settle(&kernel->needs);

	if (is_needed && (options->kallsyms || find_listing(kernel, recording, &listing, &shift))) {
		offer_symbols(kernel, buffer_text(&listing), shift, false);
		offer_symbols(kernel, buffer_text(&kernel->generated), 0, true);
	}
	buffer_free(&listing);
	kernel_needs_list(&kernel->needs, &kernel->lines);
	if (is_needed && !kernel->lines.size)
		doubts_add_about(
			doubts,
			(struct doubt){
				.code = DOUBT_SYMBOLS,
				.remedy =
					"convert again with --kallsyms and a copy of that kernel's /proc/kallsyms, made as root" },
			"kernel functions have no names, because no list of the recorded kernel's symbols was found");
	else if (is_needed && is_unplaced)
		doubts_add(
			doubts, DOUBT_SYMBOLS,
			"%s lacks the symbol %s, so the kernel's names are right only if it is of the recorded boot",
			options->kallsyms, kernel->anchor);
	return 0;
}

int recorded_kernel_save(const struct recorded_kernel *kernel, const struct apc_output *output,
			 struct error *error)
{
	return kernel->lines.size
		       ? apc_output_write(output, APC_KALLSYMS_FILE, &kernel->lines, error)
		       : 0;
}
