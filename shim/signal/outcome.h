/* Watches how a command ends, when the tables reject one of its GPUs: a failure for want of code is
 * remembered for its next start, and a failure in spite of that memory undoes it. */
#pragma once

#include "guard/rule.h"

#include <sys/types.h>

/* Never freed. */
typedef struct {
    pid_t pid;
    bool was_healed;     /* a GPU is hidden because of the failure in this file */
    PastFailure failure; /* otherwise, what to write there, but for its `parts` */
    const char *path;

    _Atomic int64_t refused_us; /* when the code was refused, if no work has been done since */
    _Atomic bool rejected_gpu_worked, written;
} Watch;

void outcome_watch(ApiId api, Watch *watch);
/* Whether the program sees a GPU that the tables reject. Only then is every launch looked at. */
extern _Atomic bool outcome_is_watched;

/* The driver has refused the program's own mapped code. */
void outcome_refused(ApiId api);
/* A load, a launch or an allocation has succeeded. `loaded_on` is a load's GPU, or NULL. */
void outcome_worked(ApiId api, const Gpu *loaded_on);
void outcome_exited(int status);

/* Whose code a crash came from, for each API. */
typedef struct {
    bool in_runtime[API_COUNT], in_kernels[API_COUNT];
} CrashPlace;
/* For a fatal signal that the process has brought on itself. */
void outcome_crashed(const CrashPlace *place);
/* The host's own handler has dealt with that signal after all. */
void outcome_survived(void);
