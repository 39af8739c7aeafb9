#include "analyzer/render/markup.h"

#include "core/text.h"

void print_markup_text(FILE *out, const char *text)
{
    Text inert = {0};
    text_add_printable(&inert, text);
    for (const char *at = text_string(&inert); *at; at++)
        if (strchr("&<>\"'", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    text_free(&inert);
}
