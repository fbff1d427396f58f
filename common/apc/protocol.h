/* The numbers of gator protocol 23, and of the perf frames of later gatords. See gator-apc(5). */
#pragma once

#include "util/base.h"

#define APC_PROTOCOL             23
#define APC_PROTOCOL_OLDEST      21
#define APC_PROTOCOL_FOUR_CLOCKS 910
#define APC_PROTOCOL_NEWEST      999

#define APC_CANARY "1\n2\r\n3\r4\n\r5"

#define APC_DATA_FILE     "0000000000"
#define APC_CAPTURED_FILE "captured.xml"
#define APC_EVENTS_FILE   "events.xml"
#define APC_SESSION_FILE  "session.xml"
#define APC_COUNTERS_FILE "counters.xml"
#define APC_SIDE_FILE     "capture-info.xml"
#define APC_EXTRAS_FILE   "extras"
#define APC_KALLSYMS_FILE "kallsyms"
#define APC_VDSO_FILE     "vdso.so"
#define APC_ENERGY_FOLDER "energy"
#define APC_WARNINGS_FILE "warnings.xml"

enum frame_type {
	FRAME_SUMMARY = 1,
	FRAME_BACKTRACE = 2,
	FRAME_NAME = 3,
	FRAME_COUNTER = 4,
	FRAME_BLOCK_COUNTER = 5,
	FRAME_OLD_ANNOTATE = 6,
	FRAME_SCHEDULER = 7,
	FRAME_IDLE = 9,
	FRAME_EXTERNAL = 10,
	FRAME_PROC = 11, /* in a perf capture, perf's attributes instead */
	FRAME_PERF_DATA = 12,
	FRAME_ACTIVITY = 13,
	FRAME_PERF_AUX = 14,
	FRAME_PERF_SYNC = 15,
	FRAME_TYPE_COUNT,
};

enum { CODE_SUMMARY = 1, CODE_CORE_NAME = 3 };
enum { CODE_COOKIE = 1, CODE_THREAD_NAME = 2 };
enum { CODE_SWITCH = 1, CODE_SCHEDULER_EXIT = 2 };
enum { CODE_LINK = 1, CODE_ACTIVITY = 2, CODE_ACTIVITY_EXIT = 3 };
enum { KEY_TIME, KEY_THREAD, KEY_CORE, KEY_FIRST_COUNTER };
enum { COOKIE_UNKNOWN = -1, COOKIE_KERNEL, COOKIE_END, COOKIE_FIRST_FILE };
enum { SOURCE_DISCONNECTED = -1 };

/* The key under which we write a capture's counter of this index. */
static inline int32_t apc_counter_key(size_t index)
{
	return (int32_t)(KEY_FIRST_COUNTER + index);
}

static inline bool frame_type_has_core(int type)
{
	return type == FRAME_BACKTRACE || type == FRAME_NAME || type == FRAME_BLOCK_COUNTER ||
	       type == FRAME_SCHEDULER || type == FRAME_PROC;
}
