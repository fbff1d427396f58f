/*
 * Stands in for Arm's caiman with a DAQ, in local mode.
 *
 * Usage: caiman-sim --daq -l [-d DEVICE] -r CHANNEL:MILLIOHMS... DIRECTORY
 *
 * Channel N draws N + 1 amps at 5 V. As in caiman, rows come a thousand at a time and pass through
 * stdio's buffer. The arguments, and then the user id, are listed in ./caiman.log.
 *
 * CAIMAN_STEP=ROW   the load doubles, at the time that ./step.ns gives
 * CAIMAN_FAIL=ROW   give up there
 * CAIMAN_DEAF=1     ignore SIGINT
 */
#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ROW_NS     100000
#define BLOCK_ROWS 1000
#define CHANNELS   40

static int channels[CHANNELS], count;
static volatile sig_atomic_t stopped;

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC_RAW, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int64_t setting(const char *name)
{
	const char *value = getenv(name);

	return value ? strtol(value, NULL, 10) : INT32_MAX;
}

static FILE *create(const char *directory, const char *name)
{
	char path[4096];

	snprintf(path, sizeof(path), "%s/%s", directory, name);

	FILE *file = fopen(path, "w");

	if (!file)
		err(1, "%s", path);
	return file;
}

static void describe(FILE *file)
{
	static const char *const types[] = { "Power", "Voltage", "Current" };
	static const int listed[] = { 0, 2, 1 };

	fprintf(file, "<captured version=\"922\">\n<target name=\"National Instruments\" ");
	fprintf(file, "sample_rate=\"10000\" sources=\"%d\" size=\"4\"/>\n<counters>\n", 3 * count);
	for (int i = 0; i < 3 * count; i++)
		fprintf(file, "<counter source=\"%d\" channel=\"%d\" type=\"%s\"/>\n",
			i - i % 3 + listed[i % 3], channels[i / 3], types[listed[i % 3]]);
	fprintf(file, "</counters>\n</captured>\n");
	fclose(file);
}

static void put_row(FILE *file, int load)
{
	for (int i = 0; i < count; i++) {
		uint32_t milliamps = 1000 * load * (channels[i] + 1);

		fwrite((uint32_t[]){ htole32(5 * milliamps), htole32(5000), htole32(milliamps) }, 4,
		       3, file);
	}
}

static void measure(FILE *file)
{
	int64_t started = now(), step = setting("CAIMAN_STEP"), failure = setting("CAIMAN_FAIL");
	FILE *note = create(".", "step.ns");

	fprintf(note, "%lld\n", (long long)started + step * ROW_NS);
	fclose(note);
	for (int64_t row = 0; row % BLOCK_ROWS || !stopped; row++) {
		int64_t due = started + (row - row % BLOCK_ROWS + BLOCK_ROWS) * ROW_NS;

		if (row == failure)
			errx(1, "the DAQ is not connected");
		for (int64_t left; (left = due - now()) > 0;)
			usleep(left / 1000);
		put_row(file, row < step ? 1 : 2);
	}
	fclose(file);
}

static void on_interrupt(int number)
{
	stopped = number;
}

int main(int argc, char **argv)
{
	static const struct option options[] = { { "daq", no_argument, NULL, 'l' }, { 0 } };

	if (geteuid() == 0)
		errx(1, "will not run as root");
	FILE *log = create(".", "caiman.log");

	for (int i = 1; i < argc; i++)
		fprintf(log, "%s ", argv[i]);
	fprintf(log, "\n%d\n", (int)geteuid());
	fclose(log);
	for (int option; (option = getopt_long(argc, argv, "ld:r:", options, NULL)) != -1;)
		if (option == 'r' && count < CHANNELS)
			channels[count++] = (int)strtol(optarg, NULL, 10);
	if (!count || optind != argc - 1)
		errx(1, "needs a channel and a directory");
	signal(SIGINT, getenv("CAIMAN_DEAF") ? SIG_IGN : on_interrupt);
	describe(create(argv[optind], "captured.xml"));
	measure(create(argv[optind], "0000000000"));
	return EXIT_SUCCESS;
}
