/* Backtraces, through the C++ runtime's unwinder where the process has that loaded. */
#pragma once

#include "core/events.h"

#define UNWINDER_LIBRARY "libgcc_s"

enum { FRAME_MAX = 48 };

/* This thread's return addresses, innermost first. Returns their number. */
size_t stack_unwind(const void *addresses[static FRAME_MAX]);
/* The unwinder trusts the stack, and faults on one that is damaged. A handler of that fault calls
 * this, which then does not return: the backtrace ends where it is. */
void stack_escape(void);
/* Fills `frames` with each address's module, build id and offset, leaving out the shim's own. */
Frames stack_frames(const void *const *addresses, size_t count, Frame frames[static FRAME_MAX]);
