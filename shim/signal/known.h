/* The modules that the shim has looked at. A record is never freed, so reading takes no lock. */
#pragma once

#include "shim/signal/modules.h"

#include <sys/types.h>

typedef struct Known {
    struct Known *next;
    uint64_t key;
    _Atomic bool has_code;
    _Atomic pid_t traced_by; /* a forked child has a trace of its own */
    char path[]; /* "" for a library without GPU code whose path nothing has needed yet */
} Known;

/* Tells a module from one that is loaded at its address later. */
uint64_t known_key(const Module *module);
/* NULL when there is no such record. */
Known *known_find(uint64_t key);
void known_add(Known *known);
