/*
 * A fixed amount of work, divided among five functions in known shares: 40%, 25%, 20%, 10% and 5%.
 *
 * Usage: known-shares ROUNDS                 a round takes about a millisecond
 *        known-shares ROUNDS fifth PERCENT   fifth() does that much more work
 *        known-shares ROUNDS all PERCENT     every function does
 */
#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_PER_PERCENT 5000

static volatile uint64_t state = 1;

/* Each step needs the one before, so that it takes the same time wherever the code lies. */
#define DEFINE_WORKER(name)                                             \
	static __attribute__((noinline)) void name(uint64_t steps)      \
	{                                                               \
		uint64_t value = state;                                 \
                                                                        \
		while (steps--)                                         \
			value = (value ^ value >> 29) * 0x9e3779b1 + 1; \
		state = value;                                          \
	}

DEFINE_WORKER(two_fifths)
DEFINE_WORKER(quarter)
DEFINE_WORKER(fifth)
DEFINE_WORKER(tenth)
DEFINE_WORKER(twentieth)

int main(int argc, char **argv)
{
	uint64_t all = 100, more = 100;

	if (argc == 4 && strcmp(argv[2], "all") == 0)
		all += strtoul(argv[3], NULL, 10);
	else if (argc == 4 && strcmp(argv[2], "fifth") == 0)
		more += strtoul(argv[3], NULL, 10);
	else if (argc != 2)
		errx(2, "usage: known-shares ROUNDS [fifth|all PERCENT]");

	for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--) {
		/* Rounds differ in length, so that they cannot keep step with the sampling. */
		uint64_t steps = (STEPS_PER_PERCENT / 2 + random() % STEPS_PER_PERCENT) * all / 100;

		two_fifths(40 * steps);
		quarter(25 * steps);
		fifth(20 * steps * more / 100);
		tenth(10 * steps);
		twentieth(5 * steps);
	}
	return EXIT_SUCCESS;
}
