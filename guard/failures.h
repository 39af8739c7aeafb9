/* The commands that have failed for want of GPU code. Each is one small file beside the cache,
 * which holds hashes only, and unlike the cache's entries outlasts a restart of the machine. */
#pragma once

#include "guard/rule.h"

/* Sets `failure->command`, and the rest where that command is remembered. */
void failure_recall(uint64_t command, PastFailure *failure);
/* Adds the path of the command's file, which is the PastFailure byte for byte, and makes room for
 * it. False when there is nowhere to keep it. */
bool failure_prepare(uint64_t command, Text *path);
