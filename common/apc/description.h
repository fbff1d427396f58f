/*
 * A capture's XML files, to and from what they describe. The caller frees every document, and the
 * layout's keys. What is read is copied into the capture, so it outlasts the document.
 */
#pragma once

#include "capture/capture.h"

#define SIDE_FILE_VERSION 1

/* The sizes of a capture's files, by which a cut is noticed. One that is not stated is -1. */
struct apc_sizes {
	int64_t data, extras, kallsyms;
};

#define APC_SIZES_UNSTATED ((struct apc_sizes){ .data = -1, .extras = -1, .kallsyms = -1 })

/* What the files say about how the data is stored, which matters to no analysis. */
struct apc_layout {
	bool perf_frames; /* gatord's, in place of most of protocol 23's */
	bool four_clocks; /* in the summary message */
	bool is_ours;     /* and so was written with a side file */
	bool has_side_file;
	struct apc_sizes sizes;
	VEC(int32_t) keys; /* of the counters in captured.xml, which are the capture's first */
};

/*
 * The protocol charts CPU activity only through counters, which have no values. A capture whose
 * maker could choose none lists these after its own. Our reports need none, so reading drops them.
 */
struct implied_counters {
	const char *names[4];
	size_t count;
};

struct implied_counters implied_counters(const struct capture_facts *facts);

/* captured.xml, and the events.xml that describes its counters. */
xmlNode *captured_xml_write(const struct capture_facts *facts);
xmlNode *events_xml_write(const struct capture_facts *facts);
int captured_xml_read(struct capture_facts *facts, struct apc_layout *layout, xmlNode *root,
		      struct error *error);

/* capture-info.xml. */
xmlNode *side_file_write(const struct capture *capture, struct apc_sizes sizes);
int side_file_read(struct capture *capture, struct apc_layout *layout, xmlNode *root,
		   struct error *error);

/* Its <snapshot>, which a capture that is none does not have. */
void snapshot_write_xml(const struct snapshot *snapshot, xmlNode *root);
int snapshot_read_xml(struct capture_facts *facts, xmlNode *element, struct error *error);
