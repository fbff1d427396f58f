/*
 * Spends its time at the ends of known call stacks. A unit is about a millisecond on a PC.
 *
 * Usage: known-stacks UNITS SHAPE...
 *
 *   leaves    a thread: worker, stage, then heavy (3/4 of the time) and light (1/4)
 *   calls     main, run_calls, busy_caller, tiny: mostly prologues and epilogues
 *   library   main, run_library, the C library's qsort, compare
 *   signal    main, run_signal, the C library's raise, on_signal, in_handler
 *   deep      main, run_deep, descend 40 times with 1 kB each, at_bottom
 *   clock     main, run_clock, the C library, the vDSO
 */
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined(__clang__)
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif

/* After a call, so that it is not turned into a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

#define UNIT 1000000L

static long units;

/* Needs no stack, so that an optimising compiler gives its caller no frame. */
static inline __attribute__((always_inline)) void spin(long turns)
{
	while (turns-- > 0)
		__asm__ volatile("" : "+r"(turns));
}

static KEEP void heavy(void)
{
	spin(3 * UNIT);
}

static KEEP void light(void)
{
	spin(UNIT);
}

static KEEP void stage(void)
{
	heavy();
	light();
	STAY();
}

/* The secret is on the stack of every sample, and must not be found in a capture. */
static KEEP void *worker(void *unused)
{
	volatile char secret[64];

	for (size_t i = 0; i < sizeof(secret); i++)
		secret[i] = "hush"[i % 4];
	for (long i = 0; i < units; i += 2)
		stage();
	return unused;
}

static KEEP void run_leaves(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL))
		errx(1, "cannot run a thread");
}

static KEEP void tiny(void)
{
	STAY();
}

static KEEP void busy_caller(void)
{
	tiny();
	tiny();
	STAY();
}

static KEEP void run_calls(void)
{
	for (long i = 0; i < units * (UNIT / 5); i++)
		busy_caller();
}

static KEEP int compare(const void *a, const void *b)
{
	spin(UNIT / 8);
	return *(const int *)a - *(const int *)b;
}

static KEEP void run_library(void)
{
	for (long i = 0; i < units; i++) {
		int numbers[] = { 5, 2, 7, 1, 8, 3, 6, 4 };

		qsort(numbers, sizeof(numbers) / sizeof(*numbers), sizeof(*numbers), compare);
	}
}

static KEEP void in_handler(void)
{
	spin(2 * UNIT);
}

static KEEP void on_signal(int number)
{
	(void)number;
	in_handler();
	STAY();
}

static KEEP void run_signal(void)
{
	signal(SIGUSR1, on_signal);
	for (long i = 0; i < units; i++)
		raise(SIGUSR1);
}

static KEEP void at_bottom(void)
{
	spin(2 * units * UNIT);
}

static KEEP void descend(int levels)
{
	char room[1024];

	if (levels > 1)
		descend(levels - 1);
	else
		at_bottom();
	__asm__ volatile("" : : "r"(room) : "memory");
}

static KEEP void run_deep(void)
{
	descend(40);
	STAY();
}

static KEEP void run_clock(void)
{
	struct timespec now;

	for (long i = 0; i < units * (UNIT / 2000); i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

static const struct shape {
	const char *name;
	void (*run)(void);
} shapes[] = {
	{ "leaves", run_leaves }, { "calls", run_calls }, { "library", run_library },
	{ "signal", run_signal }, { "deep", run_deep },   { "clock", run_clock },
};

static const struct shape *shape_named(const char *name)
{
	for (size_t i = 0; i < sizeof(shapes) / sizeof(*shapes); i++)
		if (strcmp(shapes[i].name, name) == 0)
			return &shapes[i];
	errx(2, "no shape is called %s", name);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: known-stacks UNITS SHAPE...");
	units = strtol(argv[1], NULL, 10);
	for (int i = 2; i < argc; i++)
		shape_named(argv[i])->run();
	return EXIT_SUCCESS;
}
