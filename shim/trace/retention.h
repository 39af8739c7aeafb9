/* Keeps the trace folder within its limits, so that a service in a restart loop cannot fill a disk.
 */
#pragma once

#include "core/base.h"

/* Reports that a trace under `root` was started, or has grown by RETENTION_STEP. Every so often,
 * that deletes the oldest traces. It deletes nothing that gpuguard did not write. */
enum { RETENTION_STEP = 64 << 10 };
void retention_note(const char *root);
