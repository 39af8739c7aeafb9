/* What the shim keeps for each thread. */
#pragma once

#include "core/api.h"

/* This model neither allocates nor calls the dynamic loader. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* The hooked call that this thread is in, or NULL. */
extern THREAD_LOCAL const ApiCall *call_in_progress;
