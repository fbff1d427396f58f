/*
 * The files in /proc that give one process's figures. They are opened for each reading, unless
 * they are held. A set begins zeroed but for its pid, and owns the descriptors that it holds.
 */
#pragma once

#include "capture/process-figures.h"
#include "gator-record/processes.h"

enum process_file { FILE_STAT, FILE_STATUS, FILE_IO, FILE_THREAD_IO, PROCESS_FILES };

struct process_files {
	int32_t pid;
	bool are_held;
	int held[PROCESS_FILES]; /* -1 for one that is not */
};

/* The increments among the figures, as the kernel adds them up. */
struct totals {
	int64_t of[PROCESS_FIGURES];
};

#define fault_figures_foreach(figure) figure_foreach(figure, PROCESS_FAULTS, PROCESS_MAJOR_FAULTS)
#define io_figures_foreach(figure)    figure_foreach(figure, PROCESS_READ, PROCESS_STORAGE_WRITTEN)

struct memory_use {
	int64_t resident, high_water; /* the second is since the last exec */
};

/* This makes reading cheaper, and lets an ordinary user read a zombie's I/O. */
void process_files_hold(struct process_files *files);
void process_files_release(struct process_files *files);

bool process_read_status(const struct process_files *files, struct task_status *status);

/* These take the status that was just read. The last two fill in only the figures of I/O. */
bool process_read_memory(const struct process_files *files, const struct task_status *status,
			 struct memory_use *memory);

/* Takes in the threads that have exited, and the children that have been reaped. */
bool process_read_io(const struct process_files *files, const struct task_status *status,
		     struct totals *totals);

/* Takes in neither. */
void process_read_threads_io(const struct process_files *files, const struct task_status *status,
			     struct totals *totals);
