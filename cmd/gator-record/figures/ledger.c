#include "gator-record/figures/ledger.h"

#include "machine/sysfs.h"

void ledger_open(struct ledger *ledger, struct recorder *recorder)
{
	*ledger = (struct ledger){ .recorder = recorder,
				   .last = machine_has("/proc/self/io") ? PROCESS_STORAGE_WRITTEN
									: PROCESS_MAJOR_FAULTS };
	figure_foreach(figure, PROCESS_RESIDENT, ledger->last)
		ledger->counters[figure] = facts_add_figure(&recorder->capture.facts, figure);
}

static void emit(const struct ledger *ledger, int32_t pid, enum process_figure figure,
		 int64_t value)
{
	recorder_emit_counter(ledger->recorder, ledger->counters[figure], ledger->now, NO_CORE, pid,
			      value);
}

void ledger_begin_poll(struct ledger *ledger, int64_t now)
{
	ledger->now = now;
	figure_foreach(figure, PROCESS_FAULTS, ledger->last)
		emit(ledger, 0, figure, 0);
}

static void store_level(const struct ledger *ledger, struct ledger_page *page, int32_t pid,
			int64_t resident)
{
	if (page->is_begun[PROCESS_RESIDENT] && resident == page->stored.of[PROCESS_RESIDENT])
		return;
	emit(ledger, pid, PROCESS_RESIDENT, resident);
	page->is_begun[PROCESS_RESIDENT] = true;
	page->stored.of[PROCESS_RESIDENT] = resident;
	page->peak = MAX(page->peak, resident);
}

/* A new process grew from nothing. That, and a peak between polls, are levels that last no time. */
static void store_memory(const struct ledger *ledger, struct ledger_page *page,
			 struct account *account)
{
	int32_t pid = account->files.pid;

	if (!page->is_begun[PROCESS_RESIDENT] && !account->is_older)
		store_level(ledger, page, pid, 0);
	if (account->unseen_peak)
		store_level(ledger, page, pid, account->unseen_peak);
	store_level(ledger, page, pid, account->memory.resident);
	account->unseen_peak = 0;
}

void ledger_store(const struct ledger *ledger, struct ledger_page *page, struct account *account)
{
	if (account->memory.resident)
		store_memory(ledger, page, account);
	figure_foreach(figure, PROCESS_FAULTS, ledger->last) {
		int64_t increase = account->own.of[figure] - page->stored.of[figure];
		bool is_known = figure < PROCESS_READ ? account->knows_faults : account->knows_io;

		if (increase || (is_known && !page->is_begun[figure] && !account->lacks_some_io))
			emit(ledger, account->files.pid, figure, increase);
		page->is_begun[figure] = is_known;
		page->stored.of[figure] = account->own.of[figure];
	}
}

static void close_increments(const struct ledger *ledger, const struct account *account,
			     bool has_faults, bool has_io)
{
	figure_foreach(figure, PROCESS_FAULTS, ledger->last)
		if (figure < PROCESS_READ ? has_faults : has_io && !account->lacks_some_io)
			emit(ledger, account->files.pid, figure, 0);
}

void ledger_close_living(const struct ledger *ledger, const struct account *account)
{
	if (account->memory.resident)
		emit(ledger, account->files.pid, PROCESS_RESIDENT, account->memory.resident);
	close_increments(ledger, account, account->knows_faults, account->is_io_current);
}

void ledger_close_ended(const struct ledger *ledger, const struct ledger_page *page,
			const struct account *account, int64_t peak)
{
	/* A peak that was stored in its time must not seem to have come again at the end. */
	if (peak)
		emit(ledger, account->files.pid, PROCESS_RESIDENT,
		     peak > page->peak ? peak : account->memory.resident);
	close_increments(ledger, account, account->has_final_faults, account->has_final_io);
}
