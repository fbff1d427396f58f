#include "gator-record/processes.h"

#include "machine/sysfs.h"
#include "util/file.h"
#include "util/idmap.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define AWAIT_INTERVAL_US 10000

/* The kernel's PF_EXITING, PF_FORKNOEXEC and PF_KTHREAD. */
#define FLAG_EXITING       0x4
#define FLAG_ONLY_FORKED   0x40
#define FLAG_KERNEL_THREAD 0x200000

struct proc_path {
	char text[64];
};

static struct proc_path proc_path(int32_t pid, const char *name)
{
	struct proc_path path;

	snprintf(path.text, sizeof(path.text), "/proc/%" PRId32 "/%s", pid, name);
	return path;
}

static void list_numbers(const char *path, pid_list *numbers)
{
	DIR *directory = opendir(path);

	if (!directory)
		return;
	for (struct dirent *entry; (entry = readdir(directory));)
		if (is_digit(entry->d_name[0]))
			vec_push(numbers, (int32_t)strtol(entry->d_name, NULL, 10));
	closedir(directory);
}

void processes_list(pid_list *pids)
{
	list_numbers("/proc", pids);
}

void process_list_threads(int32_t pid, pid_list *tids)
{
	list_numbers(proc_path(pid, "task").text, tids);
}

void processes_list_own(pid_list *pids)
{
	pid_list all = { 0 };
	struct stat status;

	processes_list(&all);
	vec_foreach(pid, &all)
		if (stat(proc_path(*pid, "").text, &status) == 0 && status.st_uid == geteuid())
			vec_push(pids, *pid);
	vec_free(&all);
}

bool processes_are_contained(void)
{
	char name[64] = "";

	return readlink("/proc/self/ns/pid", name, sizeof(name) - 1) > 0 &&
	       !text_equal(name, "pid:[4026531836]");
}

int64_t clock_tick_ns(void)
{
	return NS_PER_SEC / sysconf(_SC_CLK_TCK);
}

static void add_faults(struct fault_counts *faults, uint64_t count, bool are_major)
{
	faults->all += count;
	faults->major += are_major ? count : 0;
}

static void take_field(struct task_status *status, int number, uint64_t value)
{
	enum { PARENT = 4, FLAGS = 9, MINOR, REAPED_MINOR, MAJOR, REAPED_MAJOR };
	enum { USER_TIME = 14, SYSTEM_TIME, THREADS = 20, START_TIME = 22, RSS = 24, CORE = 39 };

	if (number == PARENT)
		status->parent = (int32_t)value;
	else if (number == FLAGS)
		status->flags = (uint32_t)value;
	else if (number == MINOR || number == MAJOR)
		add_faults(&status->faults, value, number == MAJOR);
	else if (number == REAPED_MINOR || number == REAPED_MAJOR)
		add_faults(&status->reaped_faults, value, number == REAPED_MAJOR);
	else if (number == USER_TIME || number == SYSTEM_TIME)
		status->cpu_ticks += value;
	else if (number == THREADS)
		status->threads = (int32_t)value;
	else if (number == START_TIME)
		status->start_ticks = value;
	else if (number == RSS)
		status->resident_pages = value;
	else if (number == CORE)
		status->core = (int32_t)value;
}

int process_open_file(int32_t pid, const char *name)
{
	return open(proc_path(pid, name).text, O_RDONLY | O_CLOEXEC);
}

int task_open_file(int32_t pid, int32_t tid, const char *name)
{
	char entry[32];

	snprintf(entry, sizeof(entry), "task/%" PRId32 "/%s", tid, name);
	return process_open_file(pid, entry);
}

bool task_read_status(int32_t pid, int32_t tid, struct task_status *status)
{
	char line[1024];
	int fd = task_open_file(pid, tid, "stat");
	ssize_t size = fd < 0 ? -1 : read(fd, line, sizeof(line) - 1);

	file_close(&fd);
	line[MAX(size, 0)] = '\0';
	return task_parse_status(line, status);
}

bool task_parse_status(const char *line, struct task_status *status)
{
	/* The name may itself hold spaces and parentheses. */
	char *first = strchr(line, '('), *last = strrchr(line, ')');

	if (!first || !last || last < first || strlen(last) < 4)
		return false;
	*status = (struct task_status){ .state = last[2] };
	snprintf(status->name, sizeof(status->name), "%.*s", (int)(last - first - 1), first + 1);
	last += 3;
	for (int number = 4; *last == ' '; number++)
		take_field(status, number, strtoull(last + 1, &last, 10));
	return true;
}

bool process_has_ended(const struct task_status *status)
{
	return status->state == 'Z' && status->threads <= 1;
}

bool task_is_exiting(const struct task_status *status)
{
	return status->flags & FLAG_EXITING;
}

bool task_is_only_forked(const struct task_status *status)
{
	return status->flags & FLAG_ONLY_FORKED;
}

bool task_is_kernel_thread(const struct task_status *status)
{
	return status->flags & FLAG_KERNEL_THREAD;
}

bool process_is_alive(int32_t pid)
{
	struct task_status status;

	return task_read_status(pid, pid, &status) && !process_has_ended(&status);
}

int32_t process_of_thread(int32_t tid)
{
	struct buffer text = { 0 };
	int64_t pid = 0;

	if (file_read(AT_FDCWD, proc_path(tid, "status").text, MIB, &text) == 0)
		find_keyed_number(text.data, "Tgid", &pid);
	buffer_free(&text);
	return (int32_t)pid;
}

int32_t process_live_thread(int32_t pid)
{
	struct task_status status;
	pid_list tids = { 0 };
	int32_t live = pid;

	if (task_read_status(pid, pid, &status) && status.state == 'Z')
		process_list_threads(pid, &tids);
	vec_foreach(tid, &tids)
		live = live == pid ? *tid : live;
	vec_free(&tids);
	return live;
}

/* The line has a number for each namespace, from ours inwards. */
int32_t process_own_pid(int32_t pid)
{
	struct buffer text = { 0 };
	char *at = NULL;

	if (file_read(AT_FDCWD, proc_path(pid, "status").text, MIB, &text) == 0)
		at = strstr(text.data, "\nNSpid:");
	for (at = at ? strchr(at, '\t') : NULL; at && *at == '\t';)
		pid = (int32_t)strtol(at + 1, &at, 10);
	buffer_free(&text);
	return pid;
}

void processes_add_descendants(pid_list *pids, uint64_t since_ticks)
{
	pid_list all = { 0 }, parents = { 0 };
	struct idmap listed = { 0 };
	struct task_status status;

	vec_foreach(pid, pids)
		idmap_put(&listed, *pid);
	processes_list(&all);
	vec_foreach(pid, &all) {
		bool may_be_added = !idmap_find(&listed, *pid) &&
				    task_read_status(*pid, *pid, &status) &&
				    status.start_ticks >= since_ticks;

		vec_push(&parents, may_be_added ? status.parent : 0);
	}
	for (size_t known = 0; known < pids->count; known++)
		for (size_t i = 0; i < all.count && i < parents.count; i++)
			if (parents.items[i] == pids->items[known])
				vec_push(pids, all.items[i]);
	idmap_free(&listed);
	vec_free(&all);
	vec_free(&parents);
}

char *process_executable(int32_t pid)
{
	char path[PATH_MAX];
	ssize_t size = readlink(proc_path(pid, "exe").text, path, sizeof(path));

	if (size < 0)
		return xstrdup(errno == ENOENT ? "" : "[unknown]");
	return xstrndup(path, size);
}

static bool goes_by(int32_t pid, const char *name)
{
	struct task_status status;

	if (pid == getpid() || !task_read_status(pid, pid, &status) || process_has_ended(&status))
		return false;
	char *program = process_executable(status.state == 'Z' ? process_live_thread(pid) : pid);
	bool matches = text_equal(status.name, name) || text_equal(program, name) ||
		       text_equal(path_base(program), name);

	free(program);
	return matches;
}

void processes_await(const char *name, pid_list *pids)
{
	pid_list all = { 0 };

	for (size_t before = pids->count;; usleep(AWAIT_INTERVAL_US)) {
		all.count = 0;
		processes_list(&all);
		vec_foreach(pid, &all)
			if (goes_by(*pid, name))
				vec_push(pids, *pid);
		if (pids->count > before)
			break;
	}
	vec_free(&all);
}
