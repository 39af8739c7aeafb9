/* A program as a list of files with GPU code, and which of them are its own. */
#pragma once

#include "core/api.h"

typedef struct {
    char *path;
    bool own; /* not one of the vendors' libraries, which inform a diagnosis but never decide */
    Code code;
    uint64_t identity; /* changes when the file does */
} Library;

/* Starts as {0}. */
typedef struct {
    Library *libraries;
    size_t count;
    /* What may bring more code later, such as "python3.12"; "" when the code is all there is. */
    char interpreter[64];
    KernelStore kernels;
} Program;

/* Whether a file name is that of an interpreter. */
bool library_is_interpreter(const char *name);

/* Adds a library without code; NULL when memory runs out. */
Library *program_add(Program *program, const char *path);
/* It is the program's own, and has kernels for this API. */
bool library_has_own_code(const Library *library, ApiId api);
bool program_has_code(const Program *program, ApiId api);
/* Judges the program's own code. `blamed`, if given, gets the library that the reason is about. */
Judgement program_judge(const Program *program, const Gpu *gpu, const Driver *driver,
                        const Library **blamed);
/* What the program's kernel library has for this GPU. */
Coverage program_kernel_coverage(const Program *program, const Gpu *gpu);
void program_free(Program *program);
