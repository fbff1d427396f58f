/* The names of signals, whose numbers are the same on Arm and x86. */
#pragma once

#include "util/number.h"

/* As in "SIGSEGV". NULL for a number that has no name. */
const char *signal_name(int number);

/* The name, or else "signal N". */
struct formatted format_signal(int number);
