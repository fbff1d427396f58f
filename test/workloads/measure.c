/*
 * Runs a command and appends "WALL-SECONDS CPU-SECONDS PEAK-MEGABYTES" to a file. time(1) rounds
 * to 10 ms, which is most of what the recorder uses.
 *
 * Usage: measure FILE COMMAND [ARG]...
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
	FILE *results = argc > 2 ? fopen(argv[1], "ae") : NULL;
	double start = now();
	struct rusage usage;
	int status;

	if (!results)
		errx(2, "usage: measure FILE COMMAND [ARG]...");
	if (fork() == 0) {
		execvp(argv[2], argv + 2);
		err(127, "%s", argv[2]);
	}
	if (wait4(-1, &status, 0, &usage) < 0)
		err(1, "wait");
	fprintf(results, "%.4f %.4f %.2f\n", now() - start,
		seconds(usage.ru_utime) + seconds(usage.ru_stime),
		(double)usage.ru_maxrss * 1024 / 1e6);
	return fclose(results) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
