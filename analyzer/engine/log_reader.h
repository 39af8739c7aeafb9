/* Reads what reporters paste, a line at a time, and turns it into the events of one process. */
#pragma once

#include "analyzer/engine/log/log.h"

typedef struct {
    Log log;
    void **states; /* one for each dialect */
} LogReader;

LogReader log_reader_open(void);
void log_reader_add(LogReader *reader, const char *line, size_t length);
/* Sends the events, and frees the reader. */
void log_reader_finish(LogReader *reader, const Sink *sink);
