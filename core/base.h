/* Macros that every part of gpuguard uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GPUGUARD_VERSION "0.1.0"

/* The version of the trace format; docs/trace-format.md says when it must change. */
enum { TRACE_FORMAT = 1 };

#define COUNT(array) (sizeof(array) / sizeof(__typeof__(*(array))))
#define PRINTF(string, first) __attribute__((format(printf, string, first)))
#define EXPORT __attribute__((visibility("default")))

/* Visits `count` elements from `array`, which may be NULL when there are none. */
#define EACH(item, array, count)               \
    for (__typeof__(&*(array)) item = (array); \
         (item) != NULL && (size_t)((item) - (array)) < (size_t)(count); (item)++)

#define KIB(n) ((uint64_t)(n) << 10)
#define MIB(n) ((uint64_t)(n) << 20)
#define GIB(n) ((uint64_t)(n) << 30)

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}
