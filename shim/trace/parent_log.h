/* ollama drops the standard error of the children that list its GPUs, which are the very ones that
 * hide a GPU. So they write to where the server's own log goes. */
#pragma once

#include "core/base.h"

#include <sys/types.h>

/* A descriptor for the parent's standard error, or else for the system log, for the caller to
 * close; or -1. */
int parent_log_open(pid_t parent);
int system_log_open(void);
