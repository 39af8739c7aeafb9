/* Files that only this user can have written, and that a planted link cannot redirect. */
#pragma once

#include "core/base.h"

/* A descriptor for a folder that is this user's and closed to others' writes, or -1. */
int private_folder_open(const char *path, bool create);
/* Opens a regular file of this user's in that folder and gives its size, or returns -1.
 * Safe in a signal handler. */
int private_file_open(int folder, const char *name, int flags, uint64_t *size);
/* Writes all of it to a file that is `length` long, without ever raising SIGXFSZ.
 * Safe in a signal handler. */
bool private_file_write(int fd, uint64_t length, const void *bytes, size_t size);
