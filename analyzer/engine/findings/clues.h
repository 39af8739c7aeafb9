/* Lines of evidence that several findings give. */
#pragma once

#include "analyzer/engine/findings/finding.h"

void clue_gpu(Finding *finding, const Process *process, const GpuRecord *record);
/* The GPU of a call, if it is known. */
void clue_call_gpu(Finding *finding, const Process *process, const Call *call);
/* The driver, and the runtime when it is known. */
void clue_driver(Finding *finding, const Process *process, ApiId api);
/* The driver's file, the kernel's modules and the device nodes. */
void clue_host(Finding *finding, const Process *process, ApiId api);
void clue_code(Finding *finding, const char *path, const Code *code);
void clue_failure(Finding *finding, const Failure *failure);
/* Opens the finding for the process's fatal signal, with its backtrace. */
Finding *open_crash(const Inquiry *inquiry);
