/* Code and GPUs, read back from the fields that a trace event gives them. */
#pragma once

#include "analyzer/support.h"
#include "core/code.h"

void code_from_json(const json_t *event, Code *code);
void gpu_from_json(const json_t *event, Gpu *gpu);
