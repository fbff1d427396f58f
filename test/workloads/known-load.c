/*
 * Loads of a known size, for counters to be compared with.
 *
 * Usage: known-load loopback MEBIBYTES    send that much to itself over TCP
 *        known-load memory MEBIBYTES      touch that much, page by page, and hold it a while
 */
#include <err.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static void loopback(size_t bytes)
{
	static char block[16384];
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t length = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0), sender = socket(AF_INET, SOCK_STREAM, 0);

	if (listener < 0 || sender < 0 || bind(listener, &address, length) < 0 ||
	    listen(listener, 1) < 0 || getsockname(listener, &address, &length) < 0 ||
	    connect(sender, &address, length) < 0)
		err(1, "cannot connect to itself");
	int receiver = accept(listener, NULL, NULL);

	if (receiver < 0)
		err(1, "accept");
	for (size_t sent = 0; sent < bytes; sent += sizeof(block))
		if (send(sender, block, sizeof(block), 0) != sizeof(block) ||
		    recv(receiver, block, sizeof(block), MSG_WAITALL) != sizeof(block))
			err(1, "cannot pass a block");
}

static __attribute__((noinline)) void touch_pages(volatile char *memory, size_t bytes, size_t page)
{
	for (size_t at = 0; at < bytes; at += page)
		memory[at] = 1;
}

static void memory(size_t bytes)
{
	char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED)
		err(1, "mmap");
	madvise(start, bytes, MADV_NOHUGEPAGE);
	touch_pages(start, bytes, (size_t)getpagesize());
	usleep(400000);
}

int main(int argc, char **argv)
{
	size_t bytes = argc == 3 ? strtoul(argv[2], NULL, 10) << 20 : 0;

	if (bytes && strcmp(argv[1], "loopback") == 0)
		loopback(bytes);
	else if (bytes && strcmp(argv[1], "memory") == 0)
		memory(bytes);
	else
		errx(2, "usage: known-load loopback|memory MEBIBYTES");
	return EXIT_SUCCESS;
}
