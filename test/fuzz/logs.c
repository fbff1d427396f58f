/* A log through gator-convert, after a byte that chooses the options. */
#include "fuzz.h"

static char *const option_sets[] = {
	"--force",
	"--skip-bad",
	"--unit=ms",
	"--unit=ps",
	"--tick-rate=32768",
	"--wrap=65536",
	"--decimal-mark=comma",
	"--idle=radio",
	"--counter=heap",
	"--counter=bytes:delta",
	"--columns=time,tid,cpu,name",
	"--columns=name,time,end",
	"--columns=tid,time,duration,marker",
	"--wrap=2^62",
	"--tick-rate=1",
	"--columns=time,cpu,event,tid,pid",
};

/* A byte that would choose one option twice chooses one of these, which stand alone. */
static char *const lone_options[] = {
	"--force",
	"--pattern={tid} {time}",
	"--pattern={} [{time_us}] {name}-{tid}/{cpu} {{{event}}} {}",
	"--pattern={time},{task},{duration},{marker}{state=R}",
	"--format=timehist",
	"--format=ftrace",
	"--format=pairs",
	"--tick-rate=999999999999999",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice input = { .data = (const char *)data, .size = size };
	uint8_t choice = fuzz_take_byte(&input);
	char *first = option_sets[choice & 15], *second = option_sets[choice >> 4];

	if (first == second && (choice & 15) < ARRAY_SIZE(lone_options))
		first = second = lone_options[choice & 15];

	bool clash = (strstr(first, "unit") || strstr(first, "tick")) &&
		     (strstr(second, "unit") || strstr(second, "tick"));

	fuzz_conversion(input, first, clash ? first : second);
	return 0;
}
