/* The shim's lines on standard error. Those of a known server's children go to its log, once,
 * and those of a process that has given up its standard error to the system's. */
#pragma once

#include "core/settings.h"

/* Prints "gpuguard: <message>" as one line, if GPUGUARD_LOG asks for this level. */
void notice_print(LogLevel level, const Text *message);
/* Prints a problem, with the command that gives the details, once per process. Frees `message`. */
void notice_problem(Text *message);
/* The same, once for all messages about one subject. */
void notice_problem_about(uint64_t subject, Text *message);
/* Prints at the info level, and frees `message`. */
void notice_info(Text *message);
