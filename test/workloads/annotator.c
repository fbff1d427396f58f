/*
 * A client of the annotation protocol, which does what its arguments say, in order.
 *
 * Usage: annotator [ACTION [ARG]...]...
 *
 * The actions are in the table at the end. Each marker's thread and time are printed.
 */
#include <err.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { TEXT = 1, TINTED_TEXT, CHANNEL, GROUP, IMAGE, MARKER, TINTED_MARKER, COUNTER, VALUE };

#define HEADER_SIZE 5
#define COLOUR      0x1b0000ff

static uint8_t message[4 << 20];
static size_t size, piece = sizeof(message);
static int connection = -1;

static void *perform(void *words);

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC_RAW, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int64_t number(const char *word)
{
	return strtoll(word, NULL, 0);
}

static int call(const char *name)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);

	memcpy(address.sun_path + 1, name, strlen(name));
	if (connect(fd, &address, offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name)) < 0)
		err(1, "%s", name);
	return fd;
}

static void put_text(const char *text)
{
	while (*text)
		message[size++] = *text++;
}

static void put_word(uint32_t word)
{
	for (int shift = 0; shift < 32; shift += 8)
		message[size++] = (uint8_t)(word >> shift);
}

static void put_number(int64_t value)
{
	for (; value < -64 || value > 63; value >>= 7)
		message[size++] = (uint8_t)(value | 0x80);
	message[size++] = value & 0x7f;
}

static void flush(void)
{
	for (size_t at = 0; at < size; at += piece)
		if (send(connection, message + at, size - at < piece ? size - at : piece,
			 MSG_NOSIGNAL) < 0)
			errx(0, "cut off");
	size = 0;
}

static void greet(char **words)
{
	(void)words;
	connection = call("streamline-annotate");
	put_text("ANNOTATE 5\n");
	put_word(gettid());
	put_word(getpid());
	message[size++] = 0;
	flush();
}

/* Every message starts with a number, which for most is the time. */
static void begin(int code, int64_t first)
{
	if (connection < 0)
		greet(NULL);
	message[0] = code;
	size = HEADER_SIZE;
	put_number(first);
}

static void end(const char *text)
{
	put_text(text);

	size_t whole = size;

	size = 1;
	put_word(whole - HEADER_SIZE);
	size = whole;
	flush();
}

static void mark(int64_t time, const char *text)
{
	begin(MARKER, time);
	end(text);
	printf("%d %lld\n", gettid(), (long long)time);
}

static void marker(char **words)
{
	mark(now(), words[0]);
}

static void marker_at(char **words)
{
	mark(number(words[0]), words[1]);
}

static void text(char **words)
{
	begin(TEXT, now());
	put_number(number(words[0]));
	end(words[1]);
}

static void tinted(char **words)
{
	begin(TINTED_TEXT, now());
	put_number(number(words[0]));
	put_word(COLOUR);
	end(words[1]);
	begin(TINTED_MARKER, now());
	put_word(COLOUR);
	end(words[1]);
}

static void channel(char **words)
{
	begin(CHANNEL, now());
	put_number(number(words[0]));
	put_number(number(words[1]));
	end(words[2]);
}

static void group(char **words)
{
	begin(GROUP, now());
	put_number(number(words[0]));
	end(words[1]);
}

static void counter(char **words)
{
	int is_level = strcmp(words[1], "level") == 0;
	const int64_t style[] = { 0, 1 + is_level, 2 - is_level, number(words[2]), 1, 1, 0, 0, 0, 0,
				  0 };
	const char *names[] = { "App", words[3], words[4] };

	begin(COUNTER, number(words[0]));
	for (size_t i = 0; i < sizeof(style) / sizeof(*style); i++)
		put_number(style[i]);
	put_word(COLOUR);
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		put_text(names[i]);
		message[size++] = 0;
	}
	end("");
}

static void value(char **words)
{
	begin(VALUE, now());
	put_number(0);
	put_number(number(words[0]));
	put_number(number(words[1]));
	end("");
}

static void image(char **words)
{
	begin(IMAGE, now());
	size += (size_t)number(words[0]) % (sizeof(message) - size);
	end("");
}

static void bytes(char **words)
{
	for (char *at = words[0]; *at && size < sizeof(message);)
		message[size++] = strtol(at, &at, 16);
	flush();
}

static void flood(char **words)
{
	for (;;)
		image(words);
}

static void connect_only(char **words)
{
	(void)words;
	connection = call("streamline-annotate");
}

static void await(char **words)
{
	char go;

	(void)words;
	if (read(call("streamline-annotate-parent"), &go, 1) != 1)
		errx(1, "was not told to begin");
}

static void pieces(char **words)
{
	piece = number(words[0]);
}

static void rest(char **words)
{
	usleep(1000 * number(words[0]));
}

static void thread(char **words)
{
	pthread_t other;

	connection = -1;
	pthread_create(&other, NULL, perform, words + 1);
	pthread_setname_np(other, words[0]);
	pthread_join(other, NULL);
	exit(EXIT_SUCCESS);
}

static const struct action {
	const char *name;
	int arguments;
	void (*act)(char **words);
} actions[] = {
	{ "marker", 1, marker },        /* TEXT */
	{ "marker-at", 2, marker_at },  /* CLOCK TEXT */
	{ "text", 2, text },            /* CHANNEL TEXT */
	{ "tinted", 2, tinted },        /* CHANNEL TEXT: as text and as a marker, in colour */
	{ "channel", 3, channel },      /* CHANNEL GROUP NAME */
	{ "group", 2, group },          /* GROUP NAME */
	{ "counter", 5, counter },      /* ID level|increment SCALE NAME UNITS */
	{ "value", 2, value },          /* ID VALUE */
	{ "image", 1, image },          /* SIZE */
	{ "flood", 1, flood },          /* SIZE: images, until it is cut off */
	{ "bytes", 1, bytes },          /* 'HEX HEX ...' */
	{ "connect", 0, connect_only }, /* a new connection, without the greeting */
	{ "greet", 0, greet },          /* a new connection */
	{ "await", 0, await },          /* the recorder's word to begin */
	{ "pieces", 1, pieces },        /* SIZE: the most bytes in one write */
	{ "sleep", 1, rest },           /* MILLISECONDS */
	{ "thread", 1, thread },        /* NAME: does the remaining actions */
	{ 0 },
};

static void *perform(void *script)
{
	for (char **words = script; *words;) {
		const struct action *action = actions;

		while (action->name && strcmp(action->name, *words) != 0)
			action++;
		for (int i = 0; i <= action->arguments; i++)
			if (!action->name || !words[i])
				errx(2, "%s is no action, or lacks an argument", *words);
		action->act(words + 1);
		words += 1 + action->arguments;
	}
	return NULL;
}

int main(int argc, char **argv)
{
	(void)argc;
	perform(argv + 1);
	return EXIT_SUCCESS;
}
