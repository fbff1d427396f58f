/* The names of signals, whose numbers are the same on Arm and x86. */
#pragma once

#include "util/number.h"

/* As in "SIGSEGV", or else "signal 34". */
struct formatted format_signal(int number);
