#include "gator-convert/destination.h"

#include "cli/cli.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define SCRATCH_FILE ".scratch"
#define PROGRESS_NS  (250 * NS_PER_MS)

static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
	interrupted = number;
}

void destination_init(struct destination *destination)
{
	*destination = (struct destination){ .output.fd = -1 };
	capture_init(&destination->capture);
}

void destination_free(struct destination *destination)
{
	apc_output_discard(&destination->output);
	capture_free(&destination->capture);
}

int destination_create(struct destination *destination, const struct options *options,
		       const struct input *input, struct error *error)
{
	struct settings *settings = &destination->capture.settings;
	const char *name = path_base(input->name), *dot = strrchr(name, '.');

	/* perf.data.old and the dated files of --switch-output differ only in their suffixes. */
	if (input->is_recording && strstr(name, ".data."))
		dot = NULL;
	if (options->dry_run)
		return 0;
	cli_catch_stop_signals(on_signal);
	destination->next_progress = clock_ns(CLOCK_MONOTONIC) + PROGRESS_NS;
	settings->title = pool_copy(&settings->pool, name,
				    dot && dot > name ? (size_t)(dot - name) : strlen(name));
	return apc_output_create(&destination->output, options->output, settings->title,
				 options->force, error);
}

/* Beside the capture, since /tmp is often memory. */
int destination_scratch(const struct destination *destination, struct error *error)
{
	if (destination->output.fd < 0) {
		int memory = memfd_create(SCRATCH_FILE, MFD_CLOEXEC);

		return memory < 0 ? fail(error, "cannot make a file in memory: %m") : memory;
	}
	int fd = apc_output_open(&destination->output, SCRATCH_FILE, error);

	if (fd >= 0)
		unlinkat(destination->output.fd, SCRATCH_FILE, 0);
	return fd;
}

int destination_progress(struct destination *destination, const char *step, uint64_t done,
			 uint64_t whole, struct error *error)
{
	int64_t now = clock_ns(CLOCK_MONOTONIC);

	if (now >= destination->next_progress) {
		destination->next_progress = now + PROGRESS_NS;
		if (whole)
			cli_progress("%s: %.0f%%", step, 100.0 * (double)done / (double)whole);
		else
			cli_progress("%s: %s", step, format_size(done).text);
	}
	return interrupted ? fail(error, "interrupted") : 0;
}

void destination_commit(struct destination *destination)
{
	apc_output_commit(&destination->output);
	puts(destination->output.path);
	apc_output_close(&destination->output);
}
