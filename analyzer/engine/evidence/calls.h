/* The part of a process's evidence that its calls give: what is open, what failed and recovered. */
#pragma once

#include "analyzer/engine/evidence/process.h"

void calls_enter(Process *process, const Event *event);
void calls_leave(Process *process, const Event *event);
void calls_compile(Process *process, const Event *event);
void calls_free(Process *process);
