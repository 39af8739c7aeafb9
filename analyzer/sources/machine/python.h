/* Where a Python environment finds its packages, worked out without running it. `prefix` is the
 * folder above its bin. */
#pragma once

#include "analyzer/base/support.h"

bool python_is_environment(const char *prefix);
/* Adds the environment's own folders of packages. */
void python_add_own_sites(Words *sites, const char *prefix);
/* Adds the folders of each known framework that its interpreter would import. */
void python_add_frameworks(Words *paths, const char *prefix);
