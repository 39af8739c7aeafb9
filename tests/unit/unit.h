/* The unit tests' harness. It prints TAP, as bats does, and runs from the repository's root. */
#pragma once

#include "core/judge.h"
#include "core/source.h"

void unit_register(const char *name, void (*run)(void));
void unit_check(bool holds, const char *file, int line, const char *format, ...) PRINTF(4, 5);

#define TEST(name)                                            \
    static void name(void);                                   \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        unit_register(#name, name);                           \
    }                                                         \
    static void name(void)

#define CHECK(condition) unit_check(condition, __FILE__, __LINE__, "%s", #condition)
#define CHECK_THAT(condition, ...) unit_check(condition, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_TEXT(actual, expected) \
    CHECK_THAT(string_equal(actual, expected), "\"%s\" is not \"%s\"", actual, expected)

/* A file under tests/fixtures. */
Text fixture_read(const char *name);
Code fixture_scan(const char *name);
Gpu gpu_of(const char *target);
/* Below `limit`, and the same on every run. */
uint32_t random_below(uint32_t limit);
