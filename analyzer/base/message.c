#include "analyzer/base/message.h"

#include <stdlib.h>

static void vprint_inert(FILE *out, const char *format, va_list arguments) PRINTF(2, 0);
static void vprint_inert(FILE *out, const char *format, va_list arguments)
{
    Text raw = {0};
    Text inert = {0};
    text_vadd(&raw, format, arguments);
    text_add_printable(&inert, text_string(&raw));
    fputs(text_string(&inert), out);
    text_free(&raw);
    text_free(&inert);
}

Status complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("gpuguard: ", stderr);
    vprint_inert(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

void print_inert(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_inert(out, format, arguments);
    va_end(arguments);
}

void json_print(const json_t *value, FILE *out)
{
    json_dumpf(value, out, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', out);
}

void out_of_memory(void)
{
    fputs("gpuguard: out of memory\n", stderr);
    exit(STATUS_BAD_INPUT);
}
