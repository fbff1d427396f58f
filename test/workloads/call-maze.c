/*
 * The benchmark's load: two busy threads that wander 2,000 fixed routes, 9 to 20 calls deep,
 * through 64 functions.
 *
 * Usage: call-maze SECONDS      run for so long
 *        call-maze -n ROUTES    walk so many routes in each thread
 */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROOMS = 64, ROUTES = 2000, SPINS = 20000 };

typedef void room(uint64_t route, int doors_left);
static room *const rooms[ROOMS];

static uint64_t scramble(uint64_t value)
{
	value = (value ^ value >> 31) * UINT64_C(0x9e3779b97f4a7c15) + 1;
	return value ^ value >> 29;
}

/* The room's number is in its body, so that no linker folds two into one. */
#define DEFINE_ROOM(number)                                                                 \
	__attribute__((noinline)) static void room_##number(uint64_t route, int doors_left) \
	{                                                                                   \
		volatile unsigned dust = number;                                            \
		if (doors_left)                                                             \
			rooms[route % ROOMS](scramble(route), doors_left - 1);              \
		else                                                                        \
			for (int i = 0; i < SPINS; i++)                                     \
				dust = dust * 33 + i;                                       \
		dust++;                                                                     \
	}
#define LIST_ROOM(number) room_##number,
/* clang-format off */
#define FLOOR(F, n) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8)
#define HOUSE(F) FLOOR(F, 1) FLOOR(F, 2) FLOOR(F, 3) FLOOR(F, 4) \
		 FLOOR(F, 5) FLOOR(F, 6) FLOOR(F, 7) FLOOR(F, 8)

HOUSE(DEFINE_ROOM)
static room *const rooms[ROOMS] = { HOUSE(LIST_ROOM) };
/* clang-format on */

static double deadline = 1e18;
static long walks = -1;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void *wander(void *seed)
{
	uint64_t luck = (uintptr_t)seed;

	for (long walk = 0; walk != walks && now() < deadline; walk++) {
		luck = scramble(luck + walk);
		rooms[0](scramble(luck % ROUTES), 8 + (int)(luck % ROUTES % 12));
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t companion;

	if (argc > 2 && strcmp(argv[1], "-n") == 0)
		walks = strtol(argv[2], NULL, 10);
	else
		deadline = now() + (argc > 1 ? strtod(argv[1], NULL) : 10);
	pthread_create(&companion, NULL, wander, &deadline);
	wander(NULL);
	return pthread_join(companion, NULL);
}
