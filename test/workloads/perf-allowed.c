/*
 * Asks the kernel whether this user may use perf, so that the tests need not trust the recorder.
 *
 * Usage: perf-allowed [system]
 *
 * Succeeds if it may sample its own user space or, with "system", all that runs on its core.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { REFUSED = 1, MISUSED = 2 };

int main(int argc, char **argv)
{
	bool system_wide = argc == 2 && strcmp(argv[1], "system") == 0;
	struct perf_event_attr timer = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(timer),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 1000000,
		.disabled = 1,
		.exclude_kernel = !system_wide,
		.exclude_hv = 1,
	};

	if (argc > 1 && !system_wide)
		errx(MISUSED, "usage: perf-allowed [system]");
	if (syscall(SYS_perf_event_open, &timer, system_wide ? -1 : 0, sched_getcpu(), -1, 0) < 0)
		err(REFUSED, "perf_event_open");
	return EXIT_SUCCESS;
}
