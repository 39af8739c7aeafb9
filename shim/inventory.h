/* The GPU code that is mapped in this process. */
#pragma once

#include "core/program.h"
#include "guard/probe.h"

/* Scans every mapped file, and traces the GPU libraries that have not been traced yet.
 * It may wait for the dynamic loader, so hold no lock. */
void inventory_take(Program *program);
/* Traces what has been mapped since, if anything has. */
void inventory_refresh(void);

/* A probe that runs this very library under the host's loader. It owns its paths. */
typedef struct {
    Probe probe;
    Text loader, shim, driver;
} HostProbe;
void host_probe_open(HostProbe *host, ApiId api, const char *driver);
void host_probe_close(HostProbe *host);
