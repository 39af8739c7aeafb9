/* Code and GPUs, to and from the fields that a trace event gives them. */
#pragma once

#include "analyzer/base/support.h"
#include "core/events.h"

ApiId api_from_json(const json_t *object);
void code_from_json(const json_t *event, Code *code);
/* An object with those fields. */
json_t *code_to_json(const Code *code);
void gpu_from_json(const json_t *event, Gpu *gpu);
json_t *event_to_json(const Event *event);
