/* A table of text, for any format to print. */
#pragma once

#include "analyzer/base/support.h"

#include <stdio.h>

typedef struct {
    Words *rows; /* the first is the heading, and none is longer */
    size_t count;
} Table;

typedef void TablePrinter(const Table *table, FILE *out);

/* Starts a row, and adds a cell to the last one. table_add takes over `text`. */
void table_row(Table *table);
void table_add(Table *table, char *text);
/* Prints the table and frees it. */
void table_print(Table *table, TablePrinter *print, FILE *out);
