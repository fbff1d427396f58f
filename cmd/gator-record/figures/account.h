/*
 * What one process has used since the capture began. The kernel counts from the start of its life,
 * and adds a child's I/O to its parent's as it is reaped. An account takes both out again.
 *
 * It begins zeroed but for its files' pid, and owns the files.
 */
#pragma once

#include "gator-record/figures/files.h"

struct account {
	struct process_files files;
	bool is_older;     /* than the capture, so that its first reading is only where it starts */
	bool lost_threads; /* its owner has seen one exit since its threads were last added up */

	struct totals own;
	struct memory_use memory;
	int64_t unseen_peak; /* reached and left since the reading before, or 0 */
	bool may_soon_exec;  /* so its memory, still its parent's, waits for another reading */

	bool knows_faults, knows_io;
	bool has_final_faults, has_final_io; /* it has ended, and nothing more can be added */
	bool lacks_some_io;                  /* which could not be told from its children's */

	/* What the children that it has reaped had used, until its owner clears it. */
	struct totals inherited;
	bool has_reaped;

	/* For the next reading. */
	struct task_status status;
	struct totals whole;        /* as the kernel has them, with reaped children */
	struct totals threads_base; /* the sum of its threads, less `own` */
	uint64_t reaped_before_io;  /* its children's faults when `whole` was read */
	bool is_io_current;         /* as of `status` */
};

/* Returns false if the process is gone, or cannot be read. */
bool account_read(struct account *account);

/* For a process that is about to call exec: its use so far, memory included, is left out. */
void account_start_afresh(struct account *account);

/* Whether `inherited` is exact, and no child has been reaped since. */
bool account_knows_inheritance(const struct account *account);

/* Completes the account of a process that is gone, from all that its parent inherited from it. */
void account_settle(struct account *account, const struct account *parent);
