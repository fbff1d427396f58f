/*
 * Uses memory and moves bytes as its arguments say, in their order, and then prints its own account
 * of itself: its name, its peak in bytes and its page faults.
 *
 *   name=TEXT    take that name
 *   grow=MIB     touch so much new memory
 *   free         give all of that back
 *   write=MIB    write so much to the file "data"
 *   read=MIB     read so much from it
 *   sleep=MS
 *   await=FILE   sleep until the file exists
 *   touch=FILE
 *   thread=STEP  do one step in a thread, and wait for that
 *   leave        let the first thread exit, and go on in another
 *   exec         start the program again, from whichever thread this is, for the other steps
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

static char *program, *memory;
static const char *name = "known-use";
static size_t memory_size;

static void check(bool succeeded, const char *what)
{
	if (!succeeded) {
		perror(what);
		exit(1);
	}
}

static void grow(size_t size)
{
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	check(memory != MAP_FAILED, "mmap");
	madvise(memory, size, MADV_NOHUGEPAGE);
	memset(memory, 1, size);
	memory_size = size;
}

static void move_bytes(size_t size, bool writes)
{
	static char block[1 << 16];
	int fd = open("data", writes ? O_WRONLY | O_CREAT : O_RDONLY, 0666);

	for (size_t done = 0; done < size; done += sizeof(block))
		check((writes ? write(fd, block, sizeof(block)) : read(fd, block, sizeof(block))) ==
			      sizeof(block),
		      "data");
	close(fd);
}

static bool is(const char *step, const char *verb)
{
	return strncmp(step, verb, strlen(verb)) == 0;
}

static void *take_step(void *text)
{
	char *step = text, *value = strchr(step, '=');
	size_t number = value ? strtoul(++value, NULL, 10) : 0;
	pthread_t thread;

	if (is(step, "free")) {
		munmap(memory, memory_size);
	} else if (!value) {
		check(false, step);
	} else if (is(step, "name=")) {
		name = value;
		prctl(PR_SET_NAME, name);
	} else if (is(step, "grow=")) {
		grow(number * MIB);
	} else if (is(step, "write=") || is(step, "read=")) {
		move_bytes(number * MIB, is(step, "write="));
	} else if (is(step, "sleep=")) {
		usleep(number * 1000);
	} else if (is(step, "await=")) {
		while (access(value, F_OK) < 0)
			usleep(5000);
	} else if (is(step, "touch=")) {
		close(creat(value, 0666));
	} else {
		check(is(step, "thread="), step);
		check(!pthread_create(&thread, NULL, take_step, value), step);
		pthread_join(thread, NULL);
	}
	return NULL;
}

static void *take_steps(void *list)
{
	struct rusage usage;
	pthread_t thread;

	for (char **step = list; *step; step++) {
		if (is(*step, "leave")) {
			check(!pthread_create(&thread, NULL, take_steps, step + 1), *step);
			pthread_exit(NULL);
		}
		if (is(*step, "exec")) {
			*step = program;
			check(!execvp(program, step), program);
		}
		take_step(*step);
	}
	getrusage(RUSAGE_SELF, &usage);
	printf("%s %lld %ld\n", name, usage.ru_maxrss * 1024LL, usage.ru_minflt + usage.ru_majflt);
	exit(0);
}

int main(int argc, char **argv)
{
	(void)argc;
	program = argv[0];
	take_steps(argv + 1);
}
