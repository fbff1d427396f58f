/*
 * The threads that are being followed, with their processes and those processes' mappings. Each
 * change to a thread is announced as an event. The table owns the threads and processes, and
 * borrows the namer's images, to which it adds paths, and both contexts.
 */
#pragma once

#include "perf/maps.h"
#include "util/idmap.h"

#define STILL_ALIVE INT64_MAX

struct task_process {
	int32_t pid;
	int32_t parent; /* that forked it; 0 if that was not seen */
	uint32_t executable;
	bool awaits_executable; /* the first mapping after exec is the program's own */
	bool is_marked;         /* by the table's owner; children inherit it */
	size_t references;
	struct maps maps;
};

struct task_thread {
	int32_t tid;
	struct task_process *process;
	char name[64];
	bool existed; /* before the capture */
	int64_t known_since, exit_time;
};

/* It begins zeroed but for its first two fields. */
struct tasks {
	struct image_namer namer;
	struct event_sink sink;
	struct idmap threads, processes; /* by tid and by pid */
	size_t strangers;                /* threads that were first seen without a fork */
};

struct task_fork {
	int32_t pid, parent_pid, tid, parent_tid;
};

void tasks_free(struct tasks *tasks);

/* NULL for one that is not known. Both are valid until the table next changes. */
static inline struct task_thread *tasks_find(const struct tasks *tasks, int32_t tid)
{
	return idmap_get(&tasks->threads, tid);
}

const struct maps *tasks_maps(const struct tasks *tasks, int32_t pid);

/* These add what they do not find. The second returns NULL for a tid that is not a thread's. */
struct task_process *tasks_process(struct tasks *tasks, int32_t pid);
struct task_thread *tasks_see(struct tasks *tasks, int64_t time, int32_t pid, int32_t tid);

/* What existed before the first record. A kernel thread has an empty `image`. */
void tasks_add_maps(struct tasks *tasks, int32_t pid, int32_t tid, const char *listing);
void tasks_add_existing(struct tasks *tasks, int32_t pid, int32_t tid, const char *image,
			const char *name);

/* The same two for later, when records were lost. Only what has changed is announced. */
void tasks_replace_maps(struct tasks *tasks, int32_t pid, int32_t tid, const char *listing);
void tasks_update(struct tasks *tasks, int64_t time, int32_t pid, int32_t tid, const char *image,
		  const char *name);

/* What perf's records tell. `name` need not end within `room`. */
void tasks_fork(struct tasks *tasks, int64_t time, const struct task_fork *fork);
void tasks_exec(struct tasks *tasks, int64_t time, struct task_thread *thread);
void tasks_name(struct tasks *tasks, int64_t time, struct task_thread *thread, const char *name,
		size_t room);
void tasks_map(struct tasks *tasks, struct mapping_report report);
void tasks_exit(struct tasks *tasks, int64_t time, struct task_thread *thread);

/* For one whose id has gone to another. It is freed. */
void tasks_forget(struct tasks *tasks, struct task_thread *thread);

/* Forgets the threads that exited before `time`, which keeps memory level. */
void tasks_forget_exited(struct tasks *tasks, int64_t time);
