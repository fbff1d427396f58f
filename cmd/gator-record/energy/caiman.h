/* Runs Arm's caiman, which alone can drive a National Instruments DAQ. */
#pragma once

#include "apc/output.h"
#include "capture/settings.h"

struct caiman {
	pid_t pid; /* 0 once it has ended */
	int status;
};

/* It writes into `folder`, as the folder's owner, since it refuses to run as root. */
int caiman_start(struct caiman *caiman, const struct energy_settings *settings,
		 const struct apc_output *folder, struct error *error);

bool caiman_is_running(struct caiman *caiman);
/* Interrupts caiman, kills it if it lingers, and reaps it. Call this even after a failed start. */
void caiman_stop(struct caiman *caiman);
