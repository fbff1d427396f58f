#include "gator-dump/analysis/places.h"

#include "util/slice.h"

#include <fnmatch.h>
#include <stdio.h>

enum merit { MERIT_NOTE, MERIT_SCHEDULER, MERIT_KERNEL, MERIT_LIBRARY, MERIT_PROGRAM };

/* Each of these is a list of shell patterns. */
static const char scheduler_functions[] =
	"*schedule* *_switch *sched_out* *_sched_wak* perf_* __perf_* *trace* *cond_resched* "
	"*wake* ttwu_* complete* *completion* __wait_for_common *_event_wait* *bit_wait*";

static const char library_images[] =
	"libc.so* libc-[0-9]* libpthread* librt[.-]* ld-* libuClibc* libstdc++* libc++* libgcc_s* "
	"libstd-* \\[vdso*";

/* For a static program, and for what its compiler took from a library's headers. */
static const char library_functions[] =
	"__* _IO_* _exit pthread_* sem_* cnd_* mtx_* thrd_* futex_* do_futex_wait* lll_* syscall "
	"start_thread create_thread execute_native_thread_routine clone clone3 thread_start "
	"mmap mmap64 munmap mprotect madvise brk malloc calloc realloc free _int_* sysmalloc* "
	"sleep usleep nanosleep clock_nanosleep pause sched_yield sigwait sigwaitinfo sigtimedwait "
	"sigsuspend kill raise wait wait[34] waitid waitpid system fork vfork "
	"poll ppoll select pselect epoll_wait epoll_pwait* ioctl fcntl fcntl64 flock lockf "
	"read readv pread pread64 write writev pwrite pwrite64 open open64 openat close "
	"fsync fdatasync sync msync fread fwrite fgets fputs puts fflush new_do_write "
	"accept accept4 connect recv recvfrom recvmsg recvmmsg send sendto sendmsg sendmmsg "
	"mq_receive mq_send mq_timed* msgrcv msgsnd semop "
	"std::* core::* <std::* <&std::* <core::* "
	"runtime.* runtime/* internal/* syscall.* sync.* os.* net.* time.Sleep";

/* The C library's, the kernel's for files and for priority inheritance, Rust's, and Java's. */
static const char lock_functions[] =
	"*pthread_mutex_*lock* *pthread_rwlock_*lock* *lll_lock_wait* futex_lock_pi "
	"*locks_lock_inode_wait fcntl_setlk *::lock_contended* *::read_contended* *::write_contended* "
	"ObjectMonitor::[Ee]nter*";

static bool matches_any(const char *patterns, const char *name)
{
	char pattern[32];

	for (struct slice rest = slice_of(patterns); rest.size;) {
		struct slice word = slice_take(&rest, ' ');

		snprintf(pattern, sizeof(pattern), "%.*s", (int)word.size, word.data);
		if (fnmatch(pattern, name, 0) == 0)
			return true;
	}
	return false;
}

/* The kernel and its modules have names in brackets, as only the vDSO and unknown code otherwise
 * do. */
static bool is_in_kernel(const struct function *function)
{
	return *function->path == '[' && !text_starts_with(function->path, "[vdso") &&
	       !text_equal(function->path, "[unknown]");
}

/* A C++ template's name begins with its result, as in "void std::this_thread::sleep_for<...>". */
static bool is_standard_template(const struct function *function)
{
	return function->linkage_name && (text_starts_with(function->linkage_name, "_ZNSt") ||
					  text_starts_with(function->linkage_name, "_ZNKSt") ||
					  text_starts_with(function->linkage_name, "_ZSt"));
}

static enum merit judge(const struct function *function)
{
	if (function_is_note(function))
		return MERIT_NOTE;
	if (is_in_kernel(function))
		return matches_any(scheduler_functions, function->name) ? MERIT_SCHEDULER
									: MERIT_KERNEL;
	if (matches_any(library_images, function->image) || is_standard_template(function) ||
	    matches_any(library_functions, function->name))
		return MERIT_LIBRARY;
	return MERIT_PROGRAM;
}

static enum merit merit_of(struct places *places, const struct function *function)
{
	uint8_t *merit = vec_at(&places->merits, function->index);

	if (!*merit)
		*merit = judge(function) + 1;
	return *merit - 1;
}

void places_free(struct places *places)
{
	vec_free(&places->merits);
	vec_free(&places->locks);
	vec_free(&places->functions);
}

bool place_search_offer(struct place_search *search, const struct function *function)
{
	int merit = merit_of(search->places, function);

	/* Of two notes, the outer says why there is no stack. */
	if (merit > search->merit || (merit == MERIT_NOTE && search->merit == MERIT_NOTE)) {
		search->merit = merit;
		search->best = search->offered;
	}
	search->offered++;
	return merit == MERIT_PROGRAM;
}

struct place place_of_wait(struct places *places, uint32_t stack)
{
	struct place_search search = { .places = places };
	const struct function *library = NULL;
	struct place place = { 0 };

	stack_foreach(frame, places->stacks, stack) {
		symbols_resolve(places->symbols, stack_location(places->stacks, frame), false,
				&places->functions);
		for (size_t level = 0; level < places->functions.count; level++) {
			const struct function *function = places->functions.items[level];
			bool is_found = place_search_offer(&search, function);

			place.is_exit |=
				text_equal(function->name, "do_exit") && is_in_kernel(function);
			if (search.best + 1 == search.offered)
				place = (struct place){ .function = function,
							.frame = frame,
							.level = level,
							.callee = library,
							.is_exit = place.is_exit };
			if (is_found)
				return place;
			library = merit_of(places, function) == MERIT_LIBRARY ? function : NULL;
		}
	}
	return place;
}

struct place place_of_self(struct places *places, uint32_t stack)
{
	struct location leaf = stack_location(places->stacks, stack);

	if (note_name(leaf))
		return place_of_wait(places, stack);
	symbols_resolve(places->symbols, leaf, true, &places->functions);
	return (struct place){ .function = places->functions.items[0], .frame = stack };
}

bool place_is_like(struct places *places, struct place place, const struct function *function)
{
	return merit_of(places, function) >= merit_of(places, place.function);
}

bool stack_waits_for_lock(struct places *places, uint32_t stack)
{
	uint8_t *answer = vec_at(&places->locks, stack);

	if (*answer)
		return *answer - 1;
	*answer = 1;
	stack_foreach(frame, places->stacks, stack) {
		symbols_resolve(places->symbols, stack_location(places->stacks, frame), false,
				&places->functions);
		vec_foreach(function, &places->functions)
			if (matches_any(lock_functions, (*function)->name))
				*answer = 2;
	}
	return *answer - 1;
}
