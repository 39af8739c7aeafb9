/* Messages and output, with text from outside made inert. */
#pragma once

#include "analyzer/base/support.h"

#include <stdio.h>

/* Prints "gpuguard: <message>" on standard error, with control characters made inert. */
Status complain(const char *format, ...) PRINTF(1, 2);
/* Prints to `out` the same way. A newline is inert too, so the caller ends the line. */
void print_inert(FILE *out, const char *format, ...) PRINTF(2, 3);
void json_print(const json_t *value, FILE *out);
_Noreturn void out_of_memory(void);
