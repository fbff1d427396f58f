/*
 * Threads whose waits and wakers are known. Each is named after its function.
 *
 * Usage: known-wakers story ROUNDS
 *        known-wakers deadlock
 *        known-wakers rally HITS
 *
 * In each round of the story, "keeper" takes a lock, computes, and frees it in let_go(), while
 * "seeker" waits for it in take_lock(). keeper then sends a datagram in post(), which "listener"
 * awaits in collect(). In the middle round keeper has the lock for 200 ms more, asleep in dawdle().
 * "napper" sleeps in nap(), twice a round. Each thread prints its name, the nanoseconds that it
 * spent off a core in that function, and the kernel's count of those that it waited for one.
 *
 * In the deadlock, "left" and "right" each wait in cross_over() for the other's lock, and the first
 * thread waits for them in await_both().
 *
 * In the rally two threads wake each other in hit(), as fast as they can. From half way, the first
 * does so through hit_from_afar(), which has a large frame. After a rest, it then sleeps in nap().
 */
#include <err.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

/* The empty statement keeps the last call from becoming a jump. */
#define STEP(name, call)                                           \
	static __attribute__((noinline)) void name(void)           \
	{                                                          \
		call;                                              \
		__asm__ volatile("" : : "r"(__LINE__) : "memory"); \
	}

static long rounds;
static pthread_mutex_t locks[2] = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER };
static sem_t turns[2];
static pthread_barrier_t both_locked;
static pthread_t threads[4];
static int mailbox;
static __thread int side;

STEP(take_lock, pthread_mutex_lock(&locks[0]))
STEP(let_go, pthread_mutex_unlock(&locks[0]))
STEP(dawdle, usleep(200000))
STEP(nap, usleep(2000))
STEP(post, send(mailbox, "", 1, 0))
STEP(collect, recv(mailbox, &(char){ 0 }, 1, 0))
STEP(cross_over, pthread_mutex_lock(&locks[!side]))
STEP(await_both, pthread_join(threads[0], NULL))
STEP(hit, (sem_post(&turns[!side]), sem_wait(&turns[side])))

static int64_t read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int64_t time_off_core(void (*step)(void))
{
	int64_t before = read_clock(CLOCK_MONOTONIC) - read_clock(CLOCK_THREAD_CPUTIME_ID);

	step();
	return read_clock(CLOCK_MONOTONIC) - read_clock(CLOCK_THREAD_CPUTIME_ID) - before;
}

/* The kernel's count is -1 where it keeps none. */
static void *report(const char *name, int64_t off_core)
{
	FILE *file = fopen("/proc/thread-self/schedstat", "r");
	char line[128],
		*second = file && fgets(line, sizeof(line), file) ? strchr(line, ' ') : NULL;

	printf("%s %" PRId64 " %lld\n", name, off_core, second ? strtoll(second, NULL, 10) : -1);
	if (file)
		fclose(file);
	return NULL;
}

static void *keeper(void *name)
{
	int64_t off_core = 0;

	prctl(PR_SET_NAME, name);
	for (long round = 0; round < rounds; round++) {
		int64_t end = read_clock(CLOCK_MONOTONIC) + 4000000;

		pthread_mutex_lock(&locks[0]);
		sem_post(&turns[1]);
		while (read_clock(CLOCK_MONOTONIC) < end)
			continue;
		if (round == rounds / 2)
			off_core += time_off_core(dawdle);
		let_go();
		post();
		sem_wait(&turns[0]);
	}
	return report(name, off_core);
}

static void *seeker(void *name)
{
	int64_t off_core = 0;

	prctl(PR_SET_NAME, name);
	for (long round = 0; round < rounds; round++) {
		sem_wait(&turns[1]);
		off_core += time_off_core(take_lock);
		pthread_mutex_unlock(&locks[0]);
		sem_post(&turns[0]);
	}
	return report(name, off_core);
}

static void *repeat(const char *name, void (*step)(void), long count)
{
	int64_t off_core = 0;

	prctl(PR_SET_NAME, name);
	while (count--)
		off_core += time_off_core(step);
	return report(name, off_core);
}

static void *listener(void *name)
{
	return repeat(name, collect, rounds);
}

static void *napper(void *name)
{
	return repeat(name, nap, 2 * rounds);
}

static void open_mailbox(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);

	mailbox = socket(AF_INET, SOCK_DGRAM, 0);
	if (mailbox < 0 || bind(mailbox, (struct sockaddr *)&address, size) < 0 ||
	    getsockname(mailbox, (struct sockaddr *)&address, &size) < 0 ||
	    connect(mailbox, (struct sockaddr *)&address, size) < 0)
		err(1, "loopback");
}

static void tell_story(void)
{
	open_mailbox();
	pthread_create(&threads[0], NULL, seeker, "seeker");
	pthread_create(&threads[1], NULL, listener, "listener");
	pthread_create(&threads[2], NULL, napper, "napper");
	pthread_create(&threads[3], NULL, keeper, "keeper");
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

static void *lock_both(void *name)
{
	side = strcmp(name, "right") == 0;
	prctl(PR_SET_NAME, name);
	pthread_mutex_lock(&locks[side]);
	pthread_barrier_wait(&both_locked);
	cross_over();
	return NULL;
}

static void deadlock(void)
{
	pthread_barrier_init(&both_locked, NULL, 2);
	pthread_create(&threads[0], NULL, lock_both, "left");
	pthread_create(&threads[1], NULL, lock_both, "right");
	await_both();
}

static void *return_hits(void *name)
{
	side = 1;
	prctl(PR_SET_NAME, name);
	sem_wait(&turns[1]);
	for (;;)
		hit();
	return NULL;
}

__attribute__((noinline)) static void hit_from_afar(void)
{
	volatile char distance[4096];

	distance[0] = 0;
	hit();
	distance[0]++;
}

static void rally(void)
{
	pthread_create(&threads[0], NULL, return_hits, "partner");
	for (long i = 0; i < rounds; i++)
		(i < rounds / 2 ? hit : hit_from_afar)();
	usleep(1500000);
	nap();
}

int main(int argc, char **argv)
{
	rounds = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	sem_init(&turns[0], 0, 0);
	sem_init(&turns[1], 0, 0);
	if (argc == 3 && strcmp(argv[1], "story") == 0)
		tell_story();
	else if (argc == 2 && strcmp(argv[1], "deadlock") == 0)
		deadlock();
	else if (argc == 3 && strcmp(argv[1], "rally") == 0)
		rally();
	else
		errx(2, "usage: known-wakers story ROUNDS | deadlock | rally HITS");
	return 0;
}
