/*
 * What a small busybox lacks.
 *
 * Usage: run-as user UID COMMAND...
 *        run-as core NUMBER COMMAND...
 */
#include <err.h>
#include <grp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int pin(unsigned core)
{
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET(core, &cores);
	return sched_setaffinity(0, sizeof(cores), &cores);
}

static int become(unsigned id)
{
	return setgroups(0, NULL) || setgid(id) || setuid(id);
}

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(2, "usage: run-as user|core NUMBER COMMAND...");
	unsigned number = (unsigned)strtoul(argv[2], NULL, 10);

	if (strcmp(argv[1], "core") == 0 ? pin(number) : become(number))
		err(1, "%s %u", argv[1], number);
	execvp(argv[3], argv + 3);
	err(127, "%s", argv[3]);
}
