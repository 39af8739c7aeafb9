/* A report is a stranger's file. These read nothing that it names. */
#pragma once

#include "analyzer/engine/events/sink.h"
#include "analyzer/sources/input/lines.h"

bool report_recognise(const char *head);
Status report_read(Lines *lines, const char *name, const Sink *sink, size_t *events);
