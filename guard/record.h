/* The events that describe a process, a machine, a program and a plan. */
#pragma once

#include "core/hip/topology.h"
#include "guard/event.h"
#include "guard/plan.h"

/* Starts the "process" event, with this process's GPU variables. */
Text event_process(const char *executable);
/* Adds the fields that describe `code`. */
void event_code(Text *event, const Code *code);

void record_driver(const Recorder *recorder, ApiId api, const char *path, const Driver *driver);
/* `version` is "" when only a lower bound is known. */
void record_runtime(const Recorder *recorder, const char *path, int level, const char *version);
void record_library(const Recorder *recorder, const Library *library);
void record_rocblas(const Recorder *recorder, const Rocblas *rocblas);
void record_rocm(const Recorder *recorder, const char *rocr_path, const Topology *topology,
                 const Rocblas *rocblas);
/* The GPUs, the probe's fate, the rulings and the variables. */
void record_plan(const Recorder *recorder, const Plan *plan, const Program *program,
                 const Probe *probe);
/* The host as this process sees it: kernel modules, device nodes, container and platform.
 * It opens the nodes, which can wake a GPU, so it is for failures and for `doctor`. */
void record_host(const Recorder *recorder);
