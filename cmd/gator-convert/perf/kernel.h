/*
 * Names for the kernel's addresses. perf keeps none in its file, so they come from a listing of the
 * same kernel, which may be of another boot. It owns its lists. A zeroed one has seen nothing.
 */
#pragma once

#include "gator-convert/destination.h"
#include "gator-convert/perf/recording.h"
#include "perf/kernel-needs.h"

struct recorded_kernel {
	struct kernel_needs needs;

	/* A symbol whose address was recorded, which shows how far another boot has moved them all.
	 */
	char anchor[32];
	uint64_t anchor_address;
	const char *build_id; /* NULL unless it came with the mapping */

	module_list *modules;    /* the capture's; its owner sets this first */
	struct buffer generated; /* lines for BPF programs and the like, which have records */
	struct buffer lines;     /* that the samples need, once it is settled */
	struct pool pool;
};

void recorded_kernel_free(struct recorded_kernel *kernel);

/* Returns whether the record was about the kernel's code. */
bool recorded_kernel_take(struct recorded_kernel *kernel, const struct perf_event_header *record);

/* Finds the names that the samples need. Fails only if the user's own listing cannot be read. */
int recorded_kernel_settle(struct recorded_kernel *kernel, const struct recording *recording,
			   const struct options *options, struct doubts *doubts,
			   struct error *error);

int recorded_kernel_save(const struct recorded_kernel *kernel, const struct apc_output *output,
			 struct error *error);
