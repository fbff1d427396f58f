/* Waiting for a capture that is not there yet. */
#pragma once

/* Returns once the capture can be opened, or once it is plain that trying will fail. */
void await_capture(const char *path);
