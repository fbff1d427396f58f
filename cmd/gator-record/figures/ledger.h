/* Stores the changes in accounts as counters. The ledger borrows the recorder. */
#pragma once

#include "gator-record/figures/account.h"
#include "gator-record/recorder.h"

struct ledger {
	struct recorder *recorder;
	enum process_figure last; /* there are no counters for I/O where the kernel counts none */
	uint32_t counters[PROCESS_FIGURES];
	int64_t now; /* the time of what is stored */
};

/* What has been stored of one account. It begins zeroed. */
struct ledger_page {
	struct totals stored;
	bool is_begun[PROCESS_FIGURES];
	int64_t peak;
};

/* Adds the counters to the capture. */
void ledger_open(struct ledger *ledger, struct recorder *recorder);

/* Marks a poll, from which the next increments built up. */
void ledger_begin_poll(struct ledger *ledger, int64_t now);

/* Stores what has changed, and clears the account's unseen peak. */
void ledger_store(const struct ledger *ledger, struct ledger_page *page, struct account *account);

/*
 * These give a last reading to each figure that is known to the end: of the capture, and of the
 * process. `peak` is the most memory that the process ever had, or 0 if that is not known.
 */
void ledger_close_living(const struct ledger *ledger, const struct account *account);
void ledger_close_ended(const struct ledger *ledger, const struct ledger_page *page,
			const struct account *account, int64_t peak);
