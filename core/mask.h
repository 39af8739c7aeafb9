/* Device lists such as CUDA_VISIBLE_DEVICES. gpuguard never works out from a list which GPUs a
 * driver shows. It asks the driver, and then entry N of the list is the driver's GPU N. */
#pragma once

#include "core/machine.h"

enum { ENTRY_MAX = 96 };

/* One entry per visible GPU, in the user's spelling. */
typedef struct {
    size_t count;
    char entries[GPU_MAX][ENTRY_MAX];
} Mask;

/* Splits a list. False when it has too many entries, or one too long. */
bool mask_split(const char *value, Mask *mask);
/* The entries that show `count` GPUs under `value`, which is NULL when the variable is unset.
 * False when the list cannot account for that many. */
bool mask_of(const char *value, size_t count, Mask *mask);

/* The GPUs that stay, by their old numbers. */
typedef struct {
    size_t count;
    uint8_t from[GPU_MAX];
} Order;

Order mask_whole(size_t count);
/* Drops the hidden GPUs. The last one fills each hole, so that few numbers change. */
Order mask_order(const bool *hidden, size_t count);
/* For CUDA, an index after a UUID ends the list, and a move may have put one there. If that is so
 * at place `at` of the new order, the entry becomes `uuid`. Call it for each place in turn. */
void mask_respell(Mask *mask, const Order *order, size_t at, const char *uuid);
/* Adds the list that shows just these GPUs; "-1" when there are none. */
void mask_write(const Mask *mask, const Order *order, Text *into);
/* Adds that list as "NAME=value"; false when memory runs out. */
bool mask_assign(const char *variable, const Mask *mask, const Order *order, Text *into);

typedef enum {
    ASSIGN_DEVICES,  /* the API's device variable */
    ASSIGN_ORDINALS, /* a second list that counts among those, as HIP's does after ROCr's */
    ASSIGN_COUNT
} Assignment;

/* The GPUs that a program is to get, and the variables that say so. */
typedef struct {
    const Machine *visible; /* the GPUs under the user's own variables */
    Mask entries;           /* each one's entry in the device list */
    /* GPU N was asked for by an ordinal that an earlier listing had given to `substitutes[N]`. */
    bool redirected[GPU_MAX];
    Gpu substitutes[GPU_MAX];

    Order order;
    Text assignments[ASSIGN_COUNT]; /* "NAME=value", or empty */
    bool applies;                   /* or else it is only advice for the user */
    bool before_start;              /* it is for a command that has yet to start */
} Choice;

/* The GPU that the program gets as its number `at`. */
const Gpu *choice_gpu_at(const Choice *choice, size_t at);
