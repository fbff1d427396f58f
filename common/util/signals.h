/* The names of signals, whose numbers are the same on Arm and x86. */
#pragma once

#include "util/number.h"

/* What a shell adds to the number of the signal that killed its child. */
#define SHELL_SIGNAL_BASE 128

/* As in "SIGSEGV", or else "signal 34". */
struct formatted format_signal(int number);
