/*
 * The counters that hold each process's own figures. A reading's tid is the process's id. Only
 * changes are stored, and a figure that is known to the end of the process, or of the capture, has
 * a last reading there. See gator-apc(5).
 */
#pragma once

#include "catalogue/style.h"

enum process_figure {
	NO_PROCESS_FIGURE,
	PROCESS_RESIDENT, /* a level; the rest are increments */
	PROCESS_FAULTS,
	PROCESS_MAJOR_FAULTS,
	PROCESS_READ, /* through system calls, from anything */
	PROCESS_WRITTEN,
	PROCESS_STORAGE_READ,
	PROCESS_STORAGE_WRITTEN,
	PROCESS_FIGURES,
};

#define figure_foreach(figure, first, last) \
	for (enum process_figure figure = (first); figure <= (last); figure++)

#define all_figures_foreach(figure) figure_foreach(figure, PROCESS_RESIDENT, PROCESS_FIGURES - 1)

const char *process_figure_counter(enum process_figure figure);
struct counter_style process_figure_style(enum process_figure figure);

/* The figure that a counter of this name holds, if any. */
enum process_figure process_figure_in(const char *counter);
