/* A short cut through the commonest log of all: lines of a thread and a time, and nothing else. */
#pragma once

#include "gator-convert/log.h"

/*
 * Takes such lines off the front of `block` as the table reader would, and stops at any other.
 * It does nothing until the first records have settled the unit.
 */
void plain_take_lines(struct log *log, char separator, struct slice *block);
