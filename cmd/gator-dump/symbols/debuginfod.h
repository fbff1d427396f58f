/*
 * Files from the servers that DEBUGINFOD_URLS names, found by build id. Without that variable
 * nothing is asked of anyone, and the library is not even loaded. A zeroed client is ready for use.
 */
#pragma once

#include "util/pool.h"

struct debuginfod {
	struct debuginfod_session *session; /* begun on first need */
	bool has_tried;
	struct pool pool;
};

enum debuginfod_file { DEBUGINFOD_EXECUTABLE, DEBUGINFOD_DEBUG_FILE, DEBUGINFOD_SOURCE_FILE };

/*
 * Returns the path of the file in the library's cache, which lasts as long as the client, or NULL.
 * `source` is the path at which a source file was compiled. The build id may be NULL or empty.
 */
const char *debuginfod_fetch(struct debuginfod *client, enum debuginfod_file kind,
			     const char *build_id, const char *source);
void debuginfod_free(struct debuginfod *client);

/* Whether the user has named any server. */
bool debuginfod_is_wanted(void);

/* Why the servers could not be asked, and what would help; or NULL. */
const char *debuginfod_problem(const struct debuginfod *client);
