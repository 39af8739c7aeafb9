/* Makes the events that describe a process, a machine, a program and a plan. */
#pragma once

#include "guard/plan.h"

/* Adds the host, the version and this process's GPU variables to what the caller has filled in. */
void record_process(const Recorder *recorder, ProcessEvent process);
void record_driver(const Recorder *recorder, ApiId api, const char *path, const Driver *driver);
void record_library(const Recorder *recorder, const Library *library);
void record_kernels(const Recorder *recorder, const KernelStore *store);
void record_gpu(const Recorder *recorder, const Gpu *gpu);
/* What the API's survey found, and the program's kernel library. `companion` is as for a Probe. */
void record_stack(const Recorder *recorder, const Root *root, const Plan *plan,
                  const Program *program, const char *companion);
/* The GPUs, the probe's fate, the rulings and the variables. */
void record_plan(const Recorder *recorder, const Plan *plan, const Program *program,
                 const Probe *probe);
/* The host as this process sees it: kernel modules, device nodes, container and platform.
 * It opens the nodes, which can wake a GPU, so it is for failures and for `doctor`. */
void host_examine(const Root *root, HostFacts *facts);
void record_host(const Recorder *recorder, const Root *root);
