#pragma once

#include "core/machine.h"

/* Adds "install driver 550 or newer", and the last driver for this GPU if it has one. */
void fix_driver(Text *fix, int level, const Gpu *gpu);
