#include "capture/process-figures.h"

#include "util/text.h"

static const struct {
	const char *counter, *title, *name, *units, *description;
} figures[PROCESS_FIGURES] = {
	[PROCESS_RESIDENT] = { "Linux_proc_statm_resident", "Memory", "Resident per process", "B",
			       "Memory that a process has in RAM, shared pages included" },
	[PROCESS_FAULTS] = { "Linux_proc_faults", "Process", "Faults", "",
			     "Page faults of all a process's threads" },
	[PROCESS_MAJOR_FAULTS] = { "Linux_proc_major_faults", "Process", "Major faults", "",
				   "Page faults that had to wait for storage" },
	[PROCESS_READ] = { "Linux_proc_read", "Process", "Read", "B",
			   "Bytes that a process read from files, pipes and devices" },
	[PROCESS_WRITTEN] = { "Linux_proc_written", "Process", "Written", "B",
			      "Bytes that a process wrote to files, pipes and devices" },
	[PROCESS_STORAGE_READ] = { "Linux_proc_storage_read", "Process", "Storage read", "B",
				   "Bytes that were fetched from storage for a process" },
	[PROCESS_STORAGE_WRITTEN] = { "Linux_proc_storage_written", "Process", "Storage written",
				      "B", "Bytes that a process left to be sent to storage" },
};

const char *process_figure_counter(enum process_figure figure)
{
	return figures[figure].counter;
}

struct counter_style process_figure_style(enum process_figure figure)
{
	struct counter_style style = style_plain(figures[figure].title, figures[figure].name);

	style.units = figures[figure].units;
	style.description = figures[figure].description;
	if (figure == PROCESS_RESIDENT) {
		style.class = CLASS_ABSOLUTE;
		style.display = DISPLAY_MAXIMUM;
	}
	return style;
}

enum process_figure process_figure_in(const char *counter)
{
	all_figures_foreach(figure)
		if (text_equal(figures[figure].counter, counter))
			return figure;
	return NO_PROCESS_FIGURE;
}
