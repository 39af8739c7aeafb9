/* The gate's result as tables and a closing sentence, for any format to print. */
#pragma once

#include "analyzer/gate/gate.h"
#include "analyzer/render/table.h"

/* The verdicts, and what was lost since the baseline. */
void grid_print(const Gate *gate, TablePrinter *print, FILE *out);
/* The number of cells from `first` on that are for the same GPU. */
size_t grid_row_length(const Gate *gate, const Cell *first);
/* The caller frees these two. */
char *grid_oldest_driver(const Cell *cell);
char *grid_closing(const Gate *gate);
