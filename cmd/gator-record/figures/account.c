#include "gator-record/figures/account.h"

/* A child that is on its way to exec makes fewer faults than this. */
#define FAULTS_BEFORE_EXEC 64

static int64_t faults_in(const struct fault_counts *counts, enum process_figure figure)
{
	return (int64_t)(figure == PROCESS_FAULTS ? counts->all : counts->major);
}

static void take_faults(struct account *account, const struct task_status *status)
{
	const struct task_status *before =
		account->is_older && !account->knows_faults ? status : &account->status;

	fault_figures_foreach(figure) {
		int64_t own = faults_in(&status->faults, figure);
		int64_t reaped = faults_in(&status->reaped_faults, figure);

		account->own.of[figure] += MAX(own - faults_in(&before->faults, figure), 0);
		account->inherited.of[figure] += reaped - faults_in(&before->reaped_faults, figure);
		account->whole.of[figure] = own + reaped;
	}
	account->has_reaped |= status->reaped_faults.all != before->reaped_faults.all;
	account->knows_faults = true;
}

/* Its file costs the most to read, and memory can hardly grow without a fault. */
static void take_memory(struct account *account, const struct task_status *status)
{
	struct memory_use memory;
	bool is_first = !account->memory.high_water;

	if ((!is_first && status->faults.all == account->status.faults.all &&
	     status->resident_pages == account->status.resident_pages) ||
	    !process_read_memory(&account->files, status, &memory))
		return;
	if (memory.high_water != account->memory.high_water &&
	    memory.high_water > memory.resident && !(is_first && account->is_older))
		account->unseen_peak = memory.high_water;
	account->memory = memory;
}

/* No child lives without faulting, so their faults show when one is reaped. */
static bool has_reaped_since(const struct account *account, const struct task_status *before)
{
	struct task_status status;

	return !process_read_status(&account->files, &status) ||
	       status.reaped_faults.all != before->reaped_faults.all;
}

static bool start_io(struct account *account, const struct task_status *status)
{
	struct totals whole;

	if (!process_read_io(&account->files, status, &whole))
		return false;
	if (status->threads > 1 || status->reaped_faults.all)
		process_read_threads_io(&account->files, status, &account->threads_base);
	else
		account->threads_base = whole;
	io_figures_foreach(figure)
		account->whole.of[figure] = whole.of[figure];
	return true;
}

/* While no child is reaped, all that the kernel adds is the process's own. */
static bool take_own_io(struct account *account, const struct task_status *status)
{
	struct totals whole;
	bool has_grown = false;

	if (!process_read_io(&account->files, status, &whole))
		return false;
	io_figures_foreach(figure)
		has_grown |= whole.of[figure] != account->whole.of[figure];
	if (has_grown && has_reaped_since(account, status))
		return false;
	io_figures_foreach(figure) {
		account->own.of[figure] += MAX(whole.of[figure] - account->whole.of[figure], 0);
		account->whole.of[figure] = whole.of[figure];
	}
	return true;
}

/*
 * Otherwise only its threads can tell, and those that have exited no longer do. They are read
 * first, so that what they do meanwhile is not counted both now and in the next reading.
 */
static bool take_mixed_io(struct account *account, const struct task_status *status)
{
	struct totals threads, whole;

	process_read_threads_io(&account->files, status, &threads);
	if (!process_read_io(&account->files, status, &whole))
		return false;
	io_figures_foreach(figure) {
		int64_t growth = whole.of[figure] - account->whole.of[figure];
		int64_t gain = threads.of[figure] - account->threads_base.of[figure] -
			       account->own.of[figure];

		account->lacks_some_io |= growth > 0 && (gain < 0 || account->lost_threads);
		gain = MAX(gain, 0);
		account->own.of[figure] += gain;
		account->inherited.of[figure] += MAX(growth - gain, 0);
		account->whole.of[figure] = whole.of[figure];
		account->threads_base.of[figure] = threads.of[figure] - account->own.of[figure];
	}
	account->lost_threads = false;
	return true;
}

static void take_io(struct account *account, const struct task_status *status)
{
	if (account->is_older && !account->knows_io)
		account->is_io_current = start_io(account, status);
	else if (status->reaped_faults.all == account->reaped_before_io)
		account->is_io_current = take_own_io(account, status);
	else
		account->is_io_current = take_mixed_io(account, status);
	if (account->is_io_current)
		account->reaped_before_io = status->reaped_faults.all;
	account->knows_io |= account->is_io_current;
}

bool account_read(struct account *account)
{
	struct task_status status;

	if (!process_read_status(&account->files, &status) ||
	    (account->knows_faults && status.start_ticks != account->status.start_ticks))
		return false;
	account->may_soon_exec = !account->is_older && !account->knows_faults &&
				 task_is_only_forked(&status) &&
				 status.faults.all < FAULTS_BEFORE_EXEC;
	take_faults(account, &status);
	if (!task_is_kernel_thread(&status)) {
		if (!account->may_soon_exec)
			take_memory(account, &status);
		take_io(account, &status);
	}
	account->status = status;
	account->has_final_faults = process_has_ended(&status);
	account->has_final_io = account->has_final_faults && account->is_io_current;
	return true;
}

void account_start_afresh(struct account *account)
{
	account->is_older = true;
	account_read(account);
	account->is_older = false;
	account->memory = (struct memory_use){ 0 };
}

bool account_knows_inheritance(const struct account *account)
{
	return account->has_final_faults || !has_reaped_since(account, &account->status);
}

static bool settle(struct account *account, const struct totals *final, enum process_figure first,
		   enum process_figure last)
{
	figure_foreach(figure, first, last)
		if (final->of[figure] < account->whole.of[figure])
			return false;
	figure_foreach(figure, first, last)
		account->own.of[figure] += final->of[figure] - account->whole.of[figure];
	return true;
}

void account_settle(struct account *account, const struct account *parent)
{
	if (!account->has_final_faults && (account->knows_faults || !account->is_older) &&
	    settle(account, &parent->inherited, PROCESS_FAULTS, PROCESS_MAJOR_FAULTS))
		account->knows_faults = account->has_final_faults = true;
	if (!account->has_final_io && (account->knows_io || !account->is_older) &&
	    account->has_final_faults && parent->is_io_current && !parent->lacks_some_io &&
	    account->reaped_before_io == account->status.reaped_faults.all &&
	    settle(account, &parent->inherited, PROCESS_READ, PROCESS_STORAGE_WRITTEN))
		account->knows_io = account->has_final_io = true;
}
