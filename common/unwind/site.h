/* What the instructions around an address say about its frame, where no table does. */
#pragma once

#include "util/base.h"

/* How many bytes before and after an address are examined. */
#define SITE_BEFORE 4096
#define SITE_AFTER  16

struct site {
	/* Taken as a return address, in which bit 0 means Thumb. */
	bool is_return; /* a call or a signal leads here, or there is no file to say otherwise */
	bool callee_is_thumb;
	int32_t callee;       /* from the even address; 0 unless the call is direct */
	bool is_outermost;    /* in a program's entry point, or where a thread's return ends it */
	bool may_be_start_up; /* like the C library's call of main, or of a thread's function */

	/* Taken as the next instruction. */
	bool is_in_plt, is_leaving; /* either way, nothing of its own is on the stack */
	bool is_in_leaf;            /* the last prologue left the return address in its register */
	bool follows_clone;         /* the system call with which glibc makes a thread */
	uint16_t bare_bytes;        /* how many before it make no frame; at most SITE_BEFORE */
};

/* `here` is aligned, and points at the site. On 32-bit Arm that is at the even address. */
void site_examine_aarch64(const uint32_t *here, struct site *site);
void site_examine_arm(const uint32_t *here, uint64_t address, struct site *site);
void site_examine_x86(const uint8_t *here, struct site *site);
