/* Paths of a program's own files. */
#pragma once

#include "analyzer/base/support.h"

/* The folder that holds this path, for the caller to free. */
char *path_folder(const char *path);
/* Adds what matches each of these shell patterns under `folder`. They are a word list, or NULL. */
void paths_match(Words *paths, const char *folder, const char *patterns);
