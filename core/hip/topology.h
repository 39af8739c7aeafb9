/* AMD's GPUs as the kernel driver describes them in sysfs, read without initialising anything. */
#pragma once

#include "core/api_host.h"

#define KFD_TOPOLOGY "/sys/class/kfd/kfd/topology"

/* The GPUs that ROCr can open, in its own order. False when the machine has no AMD kernel driver.
 * `hip_level` says which overrides count. */
bool topology_read(const Root *root, int hip_level, Installed *topology);

/* What one node's `properties` file says. */
typedef struct {
    uint64_t gfx_target_version, unique_id, location_id, domain, drm_render_minor, capability,
        device_id, cpu_cores_count, mem_banks_count, heap_type, size_in_bytes;
} NodeProperties;

/* False when a line is not "name decimal". */
bool topology_parse(const char *text, NodeProperties *properties);

/* The kernel driver's own version, which only a DKMS build has; or else the kernel's release. */
void topology_driver_version(const Root *root, char *version, size_t size);
/* Sets the GPU's PCI address from the kernel's `domain` and `location_id`. */
void topology_format_pci(uint32_t domain, uint32_t location, Gpu *gpu);
