/* Processes and threads, as /proc shows them. */
#pragma once

#include "util/vec.h"

typedef VEC(int32_t) pid_list;

struct fault_counts {
	uint64_t all, major;
};

struct task_status {
	char name[64];
	char state;
	int32_t parent;
	uint64_t cpu_ticks, start_ticks;
	int32_t core; /* where it last ran */
	int32_t threads;
	uint32_t flags;
	uint64_t resident_pages; /* roughly */
	struct fault_counts faults, reaped_faults;
};

/* These append to a list that the caller frees. */
void processes_list(pid_list *pids);
void processes_list_own(pid_list *pids);
void process_list_threads(int32_t pid, pid_list *tids);

/* Adds the descendants of those listed, but none that began before a time of the boot clock. */
void processes_add_descendants(pid_list *pids, uint64_t since_ticks);

/* Whether our pid namespace is not the first, so that we see only some threads, by other ids. */
bool processes_are_contained(void);

/* The unit of the times in /proc. */
int64_t clock_tick_ns(void);

/* These open a process's or a thread's file in /proc for reading, or return -1. */
int process_open_file(int32_t pid, const char *name);
int task_open_file(int32_t pid, int32_t tid, const char *name);

bool task_read_status(int32_t pid, int32_t tid, struct task_status *status);
bool process_is_alive(int32_t pid);

/* Takes the line of a thread's or a process's file "stat". */
bool task_parse_status(const char *line, struct task_status *status);

/* The first takes its first thread's status. */
bool process_has_ended(const struct task_status *status);
bool task_is_exiting(const struct task_status *status);
bool task_is_only_forked(const struct task_status *status); /* and has not called exec */
bool task_is_kernel_thread(const struct task_status *status);

/* The process that a thread belongs to, or 0. */
int32_t process_of_thread(int32_t tid);

/*
 * A thread under whose number /proc shows the process's mappings and program. That is the first,
 * unless it has exited before the others.
 */
int32_t process_live_thread(int32_t pid);

/* Its number in its own pid namespace, or `pid` if that is not known. */
int32_t process_own_pid(int32_t pid);

/* The program's path, to be freed. It is empty for a kernel thread. */
char *process_executable(int32_t pid);

/* Returns once some process has this name, or a program of this name or path. */
void processes_await(const char *name, pid_list *pids);
