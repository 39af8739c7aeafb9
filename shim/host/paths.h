/* The real path of a loaded module, whatever the working directory has become. */
#pragma once

#include "shim/signal/modules.h"

/* Adds the path, or else the loader's name for the module. Returns whether that file is still the
 * one that is mapped. `maps` starts as {0}; it keeps /proc/self/maps for the next module, where
 * that had to be read, and the caller frees it. */
bool module_locate(const Module *module, Text *maps, Text *path);
/* The same for one module. */
bool module_path(const Module *module, Text *path);
