/* Builds JSON values in place of text. */
#pragma once

#include "analyzer/base/support.h"
#include "core/encode.h"

/* The values that are open, the outermost first. */
typedef struct {
    json_t *open[8];
    size_t depth;
} Nest;

Encoder json_encoder(Nest *nest);
json_t *event_to_json(const Event *event);
