/* Draws series as strips of characters, for a terminal or a serial console. */
#pragma once

#include "gator-dump/analysis/series.h"

/* How many bins fit on a line. More are drawn in further blocks. */
size_t strips_room(void);

void strips_print(const struct binning *binning);
