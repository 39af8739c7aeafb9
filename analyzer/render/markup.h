#pragma once

#include <stdio.h>

/* Prints text from outside so that HTML and XML show it as it is. */
void print_markup_text(FILE *out, const char *text);
