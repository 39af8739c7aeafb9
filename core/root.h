/* The files that describe a machine: /sys, /proc, /dev and /etc. Every such path is opened here, so
 * that one examination serves the live host and a tree of files. */
#pragma once

#include "core/file.h"

#include <sys/stat.h>

typedef struct {
    const char *folder; /* what stands for "/"; "" is the live host */
} Root;
extern const Root root_live;

/* Each takes its absolute path as a format. They fail as their namesakes in core/file.h do, and
 * leave errno saying why. */

bool root_read(const Root *root, size_t limit, Text *into, const char *format, ...) PRINTF(4, 5);
bool root_line(const Root *root, char *line, size_t size, const char *format, ...) PRINTF(4, 5);
/* A file that holds one number, such as 0x10de; 0 when it cannot be read. */
unsigned long root_hex(const Root *root, const char *format, ...) PRINTF(2, 3);
bool root_list(const Root *root, Folder *folder, const char *format, ...) PRINTF(3, 4);
bool root_stat(const Root *root, struct stat *status, const char *format, ...) PRINTF(3, 4);
/* `mode` is that of `access`, which also consults the device cgroup and wakes no GPU. */
bool root_allows(const Root *root, int mode, const char *format, ...) PRINTF(3, 4);
/* The errno of opening a device node, or 0. That can wake a GPU. */
int root_open_error(const Root *root, const char *format, ...) PRINTF(2, 3);
/* Adds where the path is on the live host, for what has to hand it to another program. */
void root_locate(const Root *root, Text *into, const char *format, ...) PRINTF(3, 4);
