/* Asks the dynamic loader what a file would load, which runs none of that file's code. */
#pragma once

#include "analyzer/base/support.h"

typedef struct {
    Words found;      /* real paths */
    Words missing;    /* names */
    Words complaints; /* about symbol versions that a found copy lacks */
} Dependencies;

/* `first` and `last` are folders to search before and after LD_LIBRARY_PATH, or "". */
Dependencies loader_resolve(const char *path, const char *first, const char *last);
/* The real path of the library that a program would get by this name, or NULL. */
char *loader_find(const char *soname);
/* The loader that runs this command. */
const char *loader_path(void);
void dependencies_free(Dependencies *dependencies);
