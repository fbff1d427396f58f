/*
 * A small camera pipeline to profile. A sensor thread makes frames, two threads filter and
 * compress them, and the main thread sleeps. It prints each thread's CPU seconds.
 *
 * Usage: demo [SECONDS]
 */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

enum { WIDTH = 640, HEIGHT = 480, FRAME_INTERVAL_US = 20000 };

struct frame {
	uint8_t pixels[HEIGHT][WIDTH];
};

struct stage {
	const char *name;
	void (*work)(struct frame *frame, unsigned number);
	int input, output; /* pipes that carry frame numbers */
	pthread_t thread;
	double cpu_seconds;
};

static struct frame frames[8];
static volatile unsigned compressed_size;

static double seconds_on(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

KEEP static void read_sensor(struct frame *frame, unsigned number)
{
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++) {
			number = number * 1664525U + 1013904223U;
			frame->pixels[y][x] = (x + y) / 8 + (number >> 29);
		}
}

KEEP static void blur(struct frame *frame)
{
	for (int y = 1; y < HEIGHT - 1; y++)
		for (int x = 1; x < WIDTH - 1; x++) {
			unsigned sum = 0;

			for (int i = 0; i < 9; i++)
				sum += frame->pixels[y + i / 3 - 1][x + i % 3 - 1];
			frame->pixels[y][x] = sum / 9;
		}
}

KEEP static void stretch_contrast(struct frame *frame)
{
	unsigned brightest = 1;

	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++)
			if (frame->pixels[y][x] > brightest)
				brightest = frame->pixels[y][x];
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++)
			frame->pixels[y][x] = frame->pixels[y][x] * 255 / brightest;
}

/* Every other half second the light is poor, and frames need a second pass. */
KEEP static void filter_frame(struct frame *frame, unsigned number)
{
	blur(frame);
	if (number / 25 % 2)
		blur(frame);
	stretch_contrast(frame);
}

KEEP static unsigned count_runs(const uint8_t *row)
{
	unsigned runs = 1;

	for (int x = 1; x < WIDTH; x++)
		runs += row[x] != row[x - 1];
	return runs;
}

KEEP static uint32_t checksum(const uint8_t *row, uint32_t crc)
{
	for (int x = 0; x < WIDTH; x++) {
		crc ^= row[x];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	return crc;
}

KEEP static void compress_frame(struct frame *frame, unsigned number)
{
	for (int y = 0; y < HEIGHT; y++) {
		compressed_size += count_runs(frame->pixels[y]);
		number = checksum(frame->pixels[y], number);
	}
	compressed_size += number & 1;
}

static void *run_stage(void *argument)
{
	struct stage *stage = argument;
	unsigned number;

	prctl(PR_SET_NAME, stage->name);
	while (read(stage->input, &number, sizeof(number)) == sizeof(number)) {
		stage->work(&frames[number % 8], number);
		if (stage->output >= 0 && write(stage->output, &number, sizeof(number)) < 0)
			break;
	}
	if (stage->output >= 0)
		close(stage->output);
	stage->cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID);
	return NULL;
}

int main(int argc, char **argv)
{
	struct stage stages[] = { { .name = "sensor", .work = read_sensor },
				  { .name = "filter", .work = filter_frame },
				  { .name = "compress", .work = compress_frame } };
	int next = -1, ends[2];

	for (int i = 2; i >= 0; i--) {
		if (pipe(ends) < 0)
			return EXIT_FAILURE;
		stages[i].input = ends[0];
		stages[i].output = next;
		next = ends[1];
		pthread_create(&stages[i].thread, NULL, run_stage, &stages[i]);
	}
	double end = seconds_on(CLOCK_MONOTONIC) + (argc > 1 ? strtod(argv[1], NULL) : 2);

	for (unsigned number = 0; seconds_on(CLOCK_MONOTONIC) < end; number++)
		if (write(next, &number, sizeof(number)) < 0 || usleep(FRAME_INTERVAL_US) < 0)
			break;
	close(next);
	for (int i = 0; i < 3; i++) {
		pthread_join(stages[i].thread, NULL);
		printf("%s %.3f\n", stages[i].name, stages[i].cpu_seconds);
	}
	return EXIT_SUCCESS;
}
