/* The files that the simulated kernel shows in /sys and /dev. They are written once per
 * machine description, in a folder under GPUGUARD_SIM_ROOT. */
#pragma once

#include "sim/description.h"

#include <limits.h>

/* The simulated file for a path that the driver owns; any other path comes back as it is. */
const char *tree_redirect(const char *path, char buffer[static PATH_MAX]);

/* The kernel's id, and the render node's minor number, of the GPU at `position` in the description.
 */
static inline uint32_t tree_gpu_id(size_t position)
{
    return 4000 + (uint32_t)position;
}
enum { RENDER_MINOR_BASE = 128 };
