#include "util/signals.h"

#include <signal.h>
#include <stdio.h>

#define NAMED(signal) [signal] = #signal

/* Those that end a process. sigabbrev_np() is missing from musl, and from glibc before 2.32. */
static const char *const names[] = {
	NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT),   NAMED(SIGILL),  NAMED(SIGTRAP),
	NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),    NAMED(SIGKILL), NAMED(SIGUSR1),
	NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE),   NAMED(SIGALRM), NAMED(SIGTERM),
	NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGIO),
	NAMED(SIGPWR),  NAMED(SIGSYS),
};

struct formatted format_signal(int number)
{
	struct formatted result;

	if (number > 0 && (size_t)number < ARRAY_SIZE(names) && names[number])
		snprintf(result.text, sizeof(result.text), "%s", names[number]);
	else
		snprintf(result.text, sizeof(result.text), "signal %d", number);
	return result;
}
