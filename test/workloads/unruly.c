/*
 * Programs that a profiler easily gets wrong. Each prints what is true of it by its own clocks, as
 * lines of a name and a number. Times are in nanoseconds.
 *
 * Usage: unruly requests COUNT   a thread for each request, which lives for half a millisecond
 *        unruly periodic MS WORK_US  wakes on every millisecond of the clock, and works a little
 *        unruly sleeper MS WORK_US   the same, but goes on a little, then sleeps a millisecond
 *        unruly spin MS          only works
 *        unruly kernel MS        works mostly in the kernel
 *        unruly readers COUNT    a thread for each block that it reads, mostly in the kernel
 *        unruly stall            stops its parent, the recorder, for a second; see stall()
 *        unruly forks COUNT      forks so often with 4,000 mappings of code
 *        unruly threads COUNT    starts so many threads, which do nothing
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define US    INT64_C(1000)
#define MS    INT64_C(1000000)
#define SEC   INT64_C(1000000000)

static int64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * SEC + time.tv_nsec;
}

static void tell(const char *name, int64_t value)
{
	printf("%s %" PRId64 "\n", name, value);
	fflush(stdout);
}

/* Returns the CPU time that it really took. */
static int64_t work(int64_t length)
{
	int64_t start = now(CLOCK_THREAD_CPUTIME_ID), spent;

	do {
		for (volatile int i = 0; i < 4000; i++)
			continue;
		spent = now(CLOCK_THREAD_CPUTIME_ID) - start;
	} while (spent < length);
	return spent;
}

static pthread_t start(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, argument))
		errx(1, "cannot start a thread");
	return thread;
}

static APART void *serve(void *total)
{
	*(int64_t *)total += work(500 * US);
	return NULL;
}

static APART int64_t dispatch(void)
{
	return work(250 * US);
}

static void requests(long count)
{
	int64_t served = 0, dispatched = 0;

	for (long i = 0; i < count; i++) {
		dispatched += dispatch();
		pthread_join(start(serve, &served), NULL);
	}
	tell("serve", served);
	tell("dispatch", dispatched);
}

static APART void on_waking(int64_t length)
{
	work(length);
}

/*
 * Reading the thread's clock is a system call, which on some machines takes a quarter of so short a
 * run. The wall clock costs nothing to read, and is wrong only if the thread was preempted.
 * A stall that the hypervisor does not report as stolen is in both clocks, but a timer fires only
 * once for it. So it counts for no more than the tests' shortest sampling period.
 */
static int64_t time_on_waking(int64_t length)
{
	int64_t cpu = now(CLOCK_THREAD_CPUTIME_ID);
	int64_t wall = now(CLOCK_MONOTONIC);

	on_waking(length);
	wall = now(CLOCK_MONOTONIC) - wall;
	cpu = now(CLOCK_THREAD_CPUTIME_ID) - cpu;

	int64_t spent = wall < cpu ? wall : cpu, most = length + MS / 5;

	return spent < most ? spent : most;
}

/* Runs of one length fall into step with a thread's timer, so each gets up to scatter more. */
static void wake_often(long times, int64_t length, int64_t scatter, int flags)
{
	int64_t next = now(CLOCK_MONOTONIC), worked = 0;

	for (long i = 0; i < times; i++) {
		next = flags & TIMER_ABSTIME ? next + MS : MS;
		clock_nanosleep(CLOCK_MONOTONIC, flags,
				&(struct timespec){ .tv_sec = next / SEC, .tv_nsec = next % SEC },
				NULL);
		worked += time_on_waking(length);
		if (scatter)
			work(random() % scatter);
	}
	tell("on_waking", worked);
	tell("cpu", now(CLOCK_THREAD_CPUTIME_ID));
}

static void *read_block(void *unused)
{
	static char block[1 << 22];
	int zero = open("/dev/zero", O_RDONLY);

	if (read(zero, block, sizeof(block)) < 0)
		err(1, "/dev/zero");
	close(zero);
	return unused;
}

static void read_zeros(int64_t length)
{
	while (now(CLOCK_THREAD_CPUTIME_ID) < length)
		read_block(NULL);
	work(length / 10);
}

static atomic_bool brief_must_end;

static void *brief(void *unused)
{
	prctl(PR_SET_NAME, "brief");
	while (!brief_must_end)
		work(100 * US);
	tell("brief", now(CLOCK_THREAD_CPUTIME_ID));
	return unused;
}

/* Small records still fit when a sample does not, so these switches fill what room is left. */
static void switch_until(int64_t time)
{
	while (now(CLOCK_MONOTONIC) < time) {
		work(20 * US);
		usleep(1);
	}
}

/*
 * To be run on one core. While the recorder is stopped and its ring is full, the thread "brief"
 * exits and a child starts this program afresh. Only then does the recorder go on, with the child
 * working.
 */
static void stall(void)
{
	int64_t began = now(CLOCK_MONOTONIC);
	pid_t recorder = getppid();
	pthread_t thread = start(brief, NULL);

	work(100 * MS);
	kill(recorder, SIGSTOP);
	int64_t stopped = now(CLOCK_MONOTONIC);

	switch_until(stopped + 900 * MS);
	brief_must_end = true;
	pthread_join(thread, NULL);
	pid_t child = fork();

	if (child == 0) {
		execl("/proc/self/exe", "unruly", "latecomer", NULL);
		err(1, "exec");
	}
	waitpid(child, NULL, WUNTRACED);
	tell("stopped", now(CLOCK_MONOTONIC) - stopped);
	tell("until_resumed", now(CLOCK_MONOTONIC) - began);
	kill(recorder, SIGCONT);
	kill(child, SIGCONT);
	waitpid(child, NULL, 0);
	tell("main", now(CLOCK_THREAD_CPUTIME_ID));
}

static APART void latecomer(void)
{
	prctl(PR_SET_NAME, "latecomer");
	raise(SIGSTOP);
	tell("latecomer", work(600 * MS));
}

static void fork_often(long count)
{
	size_t page = sysconf(_SC_PAGESIZE);

	/* Neighbours of one protection would be merged. */
	for (int i = 0; i < 4000; i++)
		if (mmap(NULL, page, i % 2 ? PROT_EXEC : PROT_READ | PROT_EXEC,
			 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
			err(1, "mmap");
	for (long i = 0; i < count; i++) {
		/* Its memory would take longer to copy than the test can wait. */
		pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */

		if (child == 0)
			_exit(0);
		waitpid(child, NULL, 0);
	}
}

static void *nothing(void *unused)
{
	return unused;
}

static void start_in_turn(void *(*function)(void *), long count)
{
	for (long i = 0; i < count; i++)
		pthread_join(start(function, NULL), NULL);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	int64_t length = argc > 3 ? strtol(argv[3], NULL, 10) * US : 0;

	if (strcmp(mode, "requests") == 0) {
		requests(count);
	} else if (strcmp(mode, "periodic") == 0) {
		wake_often(count, length, 0, TIMER_ABSTIME);
	} else if (strcmp(mode, "sleeper") == 0) {
		wake_often(count, length, MS / 5, 0);
	} else if (strcmp(mode, "spin") == 0) {
		tell("spin", work(count * MS));
	} else if (strcmp(mode, "kernel") == 0) {
		read_zeros(count * MS);
	} else if (strcmp(mode, "stall") == 0) {
		stall();
	} else if (strcmp(mode, "latecomer") == 0) {
		latecomer();
	} else if (strcmp(mode, "forks") == 0) {
		fork_often(count);
	} else if (strcmp(mode, "threads") == 0) {
		start_in_turn(nothing, count);
	} else if (strcmp(mode, "readers") == 0) {
		start_in_turn(read_block, count);
	} else {
		errx(2, "unknown mode '%s'", mode);
	}
	return 0;
}
