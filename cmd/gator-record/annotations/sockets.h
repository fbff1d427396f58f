/* The two abstract Unix sockets that Arm's annotation client looks for. */
#pragma once

#include "util/error.h"

#define THREAD_SOCKET  "streamline-annotate"
#define PROCESS_SOCKET "streamline-annotate-parent"

/* For scripts: sends a marker, as from the calling process, to whichever recorder is running. */
int annotation_send_marker(const char *text, struct error *error);
