#include "gator-record/figures/files.h"

#include "machine/sysfs.h"
#include "util/file.h"

#include <unistd.h>

/* The lines that we want come first, unless the user is in some hundreds of groups. */
struct text {
	char data[4096];
};

static int open_file(int32_t tid, enum process_file file)
{
	static const char *const names[] = { "stat", "status", "io" };

	return file == FILE_THREAD_IO ? task_open_file(tid, tid, "io")
				      : process_open_file(tid, names[file]);
}

void process_files_hold(struct process_files *files)
{
	for (enum process_file file = 0; file < PROCESS_FILES; file++) {
		int *fd = &files->held[file];

		*fd = open_file(files->pid, file);
		if (*fd >= 0 && !file_can_be_held(*fd))
			file_close(fd);
	}
	files->are_held = true;
}

void process_files_release(struct process_files *files)
{
	if (files->are_held)
		array_foreach(fd, files->held)
			file_close(fd);
	files->are_held = false;
}

/* Reads the file as /proc shows it under one of the process's threads. */
static bool read_file(const struct process_files *files, enum process_file file, int32_t tid,
		      struct text *text)
{
	bool is_held = files->are_held && files->held[file] >= 0 && tid == files->pid;
	int fd = is_held ? files->held[file] : open_file(tid, file);
	ssize_t size = fd < 0 ? -1 : pread(fd, text->data, sizeof(text->data) - 1, 0);

	if (!is_held)
		file_close(&fd);
	text->data[MAX(size, 0)] = '\0';
	return size > 0;
}

/* A first thread that has exited before the others shows no memory, and belongs to root. */
static int32_t spokesman(const struct process_files *files, const struct task_status *status)
{
	return status->state == 'Z' && status->threads > 1 ? process_live_thread(files->pid)
							   : files->pid;
}

bool process_read_status(const struct process_files *files, struct task_status *status)
{
	struct text text;

	return read_file(files, FILE_STAT, files->pid, &text) &&
	       task_parse_status(text.data, status);
}

bool process_read_memory(const struct process_files *files, const struct task_status *status,
			 struct memory_use *memory)
{
	struct text text;
	int64_t resident, high_water;

	if (!read_file(files, FILE_STATUS, spokesman(files, status), &text) ||
	    !find_keyed_number(text.data, "VmRSS", &resident) ||
	    !find_keyed_number(text.data, "VmHWM", &high_water))
		return false;
	*memory = (struct memory_use){ .resident = resident * KIB, .high_water = high_water * KIB };
	return true;
}

static bool add_io(const struct process_files *files, enum process_file file, int32_t tid,
		   struct totals *totals)
{
	static const char *const keys[PROCESS_FIGURES] = {
		[PROCESS_READ] = "rchar",
		[PROCESS_WRITTEN] = "wchar",
		[PROCESS_STORAGE_READ] = "read_bytes",
		[PROCESS_STORAGE_WRITTEN] = "write_bytes",
	};
	struct text text;
	int64_t value;

	if (!read_file(files, file, tid, &text))
		return false;
	io_figures_foreach(figure) {
		if (!find_keyed_number(text.data, keys[figure], &value))
			return false;
		totals->of[figure] += value;
	}
	return true;
}

bool process_read_io(const struct process_files *files, const struct task_status *status,
		     struct totals *totals)
{
	*totals = (struct totals){ 0 };
	return add_io(files, FILE_IO, spokesman(files, status), totals);
}

void process_read_threads_io(const struct process_files *files, const struct task_status *status,
			     struct totals *totals)
{
	pid_list tids = { 0 };

	*totals = (struct totals){ 0 };
	if (status->threads > 1)
		process_list_threads(files->pid, &tids);
	else
		vec_push(&tids, files->pid);
	vec_foreach(tid, &tids)
		add_io(files, FILE_THREAD_IO, *tid, totals);
	vec_free(&tids);
}
