#include "gator-dump/symbols/debuginfod.h"

#include "cli/cli.h"
#include "util/debug.h"
#include "util/text.h"

#include <unistd.h>

bool debuginfod_is_wanted(void)
{
	const char *urls = getenv("DEBUGINFOD_URLS");

	return urls && *urls;
}

#ifdef HAVE_DEBUGINFOD

#include <dlfcn.h>
#include <elfutils/debuginfod.h>

/* Headers before elfutils 0.188 do not say. */
#ifndef DEBUGINFOD_SONAME
#define DEBUGINFOD_SONAME "libdebuginfod.so.1"
#endif

#define NO_LIBRARY "DEBUGINFOD_URLS is ignored, because " DEBUGINFOD_SONAME " is not installed"

/* The library brings in libcurl and some thirty more, which would slow the start of every run. */
struct debuginfod_session {
	debuginfod_client *client;
	__typeof__(debuginfod_begin) *begin;
	__typeof__(debuginfod_end) *end;
	__typeof__(debuginfod_find_executable) *find_executable;
	__typeof__(debuginfod_find_debuginfo) *find_debuginfo;
	__typeof__(debuginfod_find_source) *find_source;
};

static struct debuginfod_session *session_begin(struct pool *pool)
{
	void *library = dlopen(DEBUGINFOD_SONAME, RTLD_LAZY);

	if (!library) {
		debug_trace("%s", dlerror());
		return NULL;
	}
	struct debuginfod_session session = {
		.begin = dlsym(library, "debuginfod_begin"),
		.end = dlsym(library, "debuginfod_end"),
		.find_executable = dlsym(library, "debuginfod_find_executable"),
		.find_debuginfo = dlsym(library, "debuginfod_find_debuginfo"),
		.find_source = dlsym(library, "debuginfod_find_source"),
	};

	if (session.begin && session.end && session.find_executable && session.find_debuginfo &&
	    session.find_source)
		session.client = session.begin();
	return session.client ? (void *)pool_copy(pool, &session, sizeof(session)) : NULL;
}

static void session_end(struct debuginfod_session *session)
{
	session->end(session->client);
}

/* Returns a descriptor, or a negative errno. A length of 0 says that the id is hexadecimal. */
static int session_find(struct debuginfod_session *session, enum debuginfod_file kind,
			const char *build_id, const char *source, char **path)
{
	const unsigned char *id = (const unsigned char *)build_id;

	if (kind == DEBUGINFOD_EXECUTABLE)
		return session->find_executable(session->client, id, 0, path);
	if (kind == DEBUGINFOD_DEBUG_FILE)
		return session->find_debuginfo(session->client, id, 0, path);
	return session->find_source(session->client, id, 0, source, path);
}

#else

#include <errno.h>

#define NO_LIBRARY "DEBUGINFOD_URLS is ignored, because gator-dump was built without libdebuginfod"

#define session_begin(pool)                                 NULL
#define session_end(session)                                ((void)0)
#define session_find(session, kind, build_id, source, path) (-ENOSYS)

#endif

/* A capture may say anything, and the id becomes a part of a URL and of a path. */
static bool is_build_id(const char *text)
{
	return text && *text && !text[strspn(text, "0123456789abcdef")];
}

const char *debuginfod_fetch(struct debuginfod *client, enum debuginfod_file kind,
			     const char *build_id, const char *source)
{
	static const char *const kinds[] = {
		[DEBUGINFOD_EXECUTABLE] = "the image", [DEBUGINFOD_DEBUG_FILE] = "the debug file"
	};
	const char *what = kind == DEBUGINFOD_SOURCE_FILE ? source : kinds[kind], *kept = NULL;
	char *path = NULL;

	if (!debuginfod_is_wanted() || !is_build_id(build_id))
		return NULL;
	if (!client->has_tried)
		client->session = session_begin(&client->pool);
	client->has_tried = true;
	if (!client->session)
		return NULL;
	cli_progress("asking debuginfod about build id %.12s", build_id);

	int fd = session_find(client->session, kind, build_id, source, &path);

	cli_progress_clear();
	debug_trace("asked debuginfod for %s of %s: %s", what, build_id,
		    fd < 0 ? strerror(-fd) : path);
	if (fd >= 0) {
		kept = pool_strdup(&client->pool, path);
		free(path);
		close(fd);
	}
	return kept;
}

void debuginfod_free(struct debuginfod *client)
{
	if (client->session)
		session_end(client->session);
	pool_free(&client->pool);
}

const char *debuginfod_problem(const struct debuginfod *client)
{
	return client->has_tried && !client->session ? NO_LIBRARY : NULL;
}
