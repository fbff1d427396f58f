/*
 * An Arm Energy Probe on a pseudo-terminal, for as long as a command runs.
 *
 * Usage: probe-sim LINK [SETTING[=NUMBER]]... -- COMMAND [ARG]...
 *
 * LINK is made to point at the terminal. Through a shunt of 20 milliohms, channel N draws N + 1
 * amps at 5 V. Every byte received is listed in ./probe.log, and the command's status is passed on.
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define FRAME_NS 100000
#define CHANNELS 3
#define FIELDS   3
#define NEVER    (-1)

static long version = 20110803, rate = 10000, ack = 0xac, vendor_size = 9, zeros, stale, awkward;
static long piece = 4096, first, stall, ppm, gap_size = 1;
static long gap = NEVER, step = NEVER, slip = NEVER, silence = NEVER, unplug = NEVER, mute = NEVER;

static const struct {
	const char *name;
	long *value;
} settings[] = {
	{ "version", &version },
	{ "rate", &rate },
	{ "ack", &ack },
	{ "vendor-size", &vendor_size }, /* from 79 up, it has no end */
	{ "zeros", &zeros },             /* before each acknowledgement */
	{ "stale", &stale },             /* frames before the answer to a reset */
	{ "mute", &mute },               /* answer nothing from this command on */
	{ "awkward", &awkward },         /* values that only a raw terminal lets through */
	{ "piece", &piece },             /* the most bytes in one write */
	{ "first", &first },             /* the first sequence number */
	{ "ppm", &ppm },                 /* how fast the clock runs */
	{ "stall", &stall }, /* for how many ms after the start the bus holds frames back */
	{ "gap-size", &gap_size },
	/* These take the number of a frame. */
	{ "gap", &gap },
	{ "step", &step }, /* the load doubles, at the time that ./step.ns gives */
	{ "slip", &slip }, /* a byte is lost */
	{ "silence", &silence },
	{ "unplug", &unplug },
};

static int port;
static uint8_t queue[1 << 20], masks[CHANNELS];
static size_t queued;
static int64_t started, next_frame;

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC_RAW, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void put(uint32_t value, int size)
{
	for (; size > 0 && queued < sizeof(queue); size--, value >>= 8)
		queue[queued++] = (uint8_t)value;
}

static void put_many(uint8_t byte, long count)
{
	while (count-- > 0)
		put(byte, 1);
}

static void acknowledge(void)
{
	put_many(0, zeros);
	put(ack, 1);
}

static uint32_t reading(int channel, int field, int64_t frame)
{
	static const uint32_t usual[FIELDS] = { 1000, 5000, 200 };
	static const uint32_t hard[FIELDS] = { 0x0d0a, 0x1113, 0x03ff };
	uint32_t load = (channel + 1) * (step != NEVER && frame >= step ? 2 : 1);

	return awkward ? hard[field] : usual[field] * (field == 1 ? 1 : load);
}

static void put_frame(int64_t frame)
{
	put((uint32_t)(first + frame), 2);
	for (int channel = 0; channel < CHANNELS; channel++)
		for (int field = 0; field < FIELDS; field++)
			if (masks[channel] & 1 << field)
				put(reading(channel, field, frame),
				    frame == slip && !field ? 1 : 2);
}

/* When a frame's 100 microseconds begin. */
static int64_t time_of(int64_t frame)
{
	return started + frame * FRAME_NS * 1000000 / (1000000 + ppm);
}

static void stream(void)
{
	for (int64_t until = now(); started && time_of(next_frame + 1) <= until; next_frame++) {
		if (next_frame == silence || (unplug != NEVER && next_frame > unplug))
			return;
		if (gap == NEVER || next_frame < gap || next_frame >= gap + gap_size)
			put_frame(next_frame);
		if (next_frame == unplug)
			queued--;
	}
}

static void start(void)
{
	started = now();
	next_frame = 0;
	usleep(stall * 1000);
	if (step == NEVER)
		return;
	FILE *file = fopen("step.ns", "w");

	if (!file || fprintf(file, "%lld\n", (long long)time_of(step)) < 0 || fclose(file) != 0)
		err(1, "step.ns");
}

static void reset(void)
{
	started = 0;
	for (long i = 0; i < stale; i++) {
		put(i, 2);
		put_many(0xff, 5);
		put(1, 1);
	}
	put_many(0xff, 8);
}

static void obey(const uint8_t *command)
{
	switch (*command) {
	case 0xff:
		reset();
		break;
	case 0x01:
	case 0x05:
		acknowledge();
		put(*command == 0x01 ? version : rate, 4);
		break;
	case 0x03:
		acknowledge();
		put_many('v', vendor_size);
		put_many(0, vendor_size < 79);
		break;
	case 0x07:
		masks[command[1] % CHANNELS] = command[2];
		acknowledge();
		break;
	case 0x09:
		acknowledge();
		start();
		break;
	case 0x0b:
		started = 0;
		break;
	}
}

static void receive(FILE *log)
{
	static uint8_t command[3];
	static size_t size;
	static bool is_mute;

	while (read(port, command + size, 1) == 1) {
		fprintf(log, "%02x ", command[size++]);
		is_mute |= *command == mute;
		if (*command == 0x07 && size < sizeof(command))
			continue;
		if (!is_mute)
			obey(command);
		size = 0;
	}
}

static void transmit(void)
{
	size_t sent = 0;

	while (sent < queued) {
		size_t left = queued - sent;
		ssize_t size =
			write(port, queue + sent, left < (size_t)piece ? left : (size_t)piece);

		if (size <= 0)
			break;
		sent += size;
	}
	memmove(queue, queue + sent, queued -= sent);
}

static void set(char *word)
{
	const char *name = strsep(&word, "=");

	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++) {
		if (strcmp(name, settings[i].name) == 0) {
			*settings[i].value = word ? strtol(word, NULL, 0) : 1;
			return;
		}
	}
	errx(2, "unknown setting %s", name);
}

/* The other end is held open, so that ours does not hang up between users. */
static void open_terminal(const char *link)
{
	struct termios mode;

	port = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
	if (port < 0 || grantpt(port) < 0 || unlockpt(port) < 0)
		err(1, "cannot make a terminal");
	int other = open(ptsname(port), O_RDWR | O_NOCTTY | O_CLOEXEC);

	unlink(link);
	if (other < 0 || tcgetattr(other, &mode) < 0 || symlink(ptsname(port), link) < 0)
		err(1, "%s", link);
	if (!awkward)
		cfmakeraw(&mode);
	tcsetattr(other, TCSANOW, &mode);
}

static int serve(pid_t child, FILE *log)
{
	int status;

	while (waitpid(child, &status, WNOHANG) == 0) {
		poll(&(struct pollfd){ port, POLLIN, 0 }, 1, 1);
		receive(log);
		stream();
		transmit();
		if (port >= 0 && unplug != NEVER && next_frame > unplug) {
			usleep(100000);
			close(port);
			port = -1;
		}
	}
	receive(log);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
	int word = 2;

	while (word < argc && strcmp(argv[word], "--") != 0)
		set(argv[word++]);
	if (++word >= argc)
		errx(2, "usage: probe-sim LINK [SETTING[=NUMBER]]... -- COMMAND [ARG]...");
	open_terminal(argv[1]);

	FILE *log = fopen("probe.log", "we");
	pid_t child = log ? fork() : -1;

	if (child == 0)
		execvp(argv[word], argv + word);
	if (child <= 0)
		err(127, "cannot run %s", argv[word]);
	int status = serve(child, log);

	fclose(log);
	return status;
}
