#include "analyzer/render/table.h"

#include <stdlib.h>

void table_row(Table *table)
{
    (void)LIST_ADD(table->rows, table->count);
}

void table_add(Table *table, char *text)
{
    Words *row = &table->rows[table->count - 1];
    *LIST_ADD(row->items, row->count) = text;
}

void table_print(Table *table, TablePrinter *print, FILE *out)
{
    print(table, out);
    EACH (row, table->rows, table->count)
        words_free(row);
    free(table->rows);
    *table = (Table){0};
}
