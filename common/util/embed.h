/* A file that embed.sh compiled in. A list of them ends with one that has no name. */
#pragma once

#include "util/base.h"

struct embedded_file {
	const char *name;
	struct slice text; /* with a NUL after it */
};
