/* A table of text, printed for a terminal, as Markdown or as HTML; and the escaping for each. */
#pragma once

#include "analyzer/commands/options.h"

typedef struct {
    Words *rows; /* the first is the heading */
    size_t count;
} Table;

/* Starts a row, and adds a cell to the last one. table_add takes over `text`. */
void table_row(Table *table);
void table_add(Table *table, char *text);
/* Prints the table and frees it. */
void table_print(Table *table, Format format, FILE *out);

/* Prints text from outside so that the format shows it as it is. HTML's escaping serves XML too. */
void print_escaped(FILE *out, Format format, const char *text);
