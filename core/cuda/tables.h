/* NVIDIA's architectures, and which CUDA level, PTX version and driver go together. */
#pragma once

#include "core/machine.h"

/* sm_90, sm_90a (that capability only) and sm_100f (that family). */
typedef enum { SM_PLAIN, SM_EXACT, SM_FAMILY } SmVariant;
enum { SM_NUMBER_MAX = 9999 };

typedef struct {
    int number;
    SmVariant variant;
} SmTarget;

bool sm_parse(const char *text, SmTarget *target);
void sm_format(SmTarget target, char text[static TARGET_MAX]);

typedef struct {
    int number;
    char family[12];
    int first_level; /* the first CUDA that knows it */
    int last_branch; /* the last driver branch that runs it, or 0 while it is supported */
    bool tegra;      /* shares cubins with no other */
} SmArchitecture;

extern const SmArchitecture sm_architectures[];
extern const size_t sm_architecture_count;
/* NULL for a number that the table does not have. */
const SmArchitecture *sm_architecture(int number);

/* The GPU's architecture when this driver came before it or after its last; otherwise NULL. */
const SmArchitecture *driver_lacks_gpu(const Driver *driver, const Gpu *gpu);

typedef struct {
    int level, ptx;
    int branch; /* the driver branch that came with this CUDA */
} CudaRelease;

extern const CudaRelease cuda_releases[];
extern const size_t cuda_release_count;

/* Drivers before 550 cannot unpack zstd. */
enum { CUDA_LEVEL_ZSTD = LEVEL(12, 4) };

int cuda_newest_level(void);
/* The first CUDA whose driver compiles this PTX, or 0 when that cannot be told. */
int cuda_level_for_ptx(int ptx);
/* The driver level that a runtime needs: from CUDA 11 on, any of its own major version. */
int cuda_level_for_runtime(int runtime);
/* The first driver branch with this level, or 0 past the table. */
int cuda_branch_for_level(int level);
/* The level of driver "535" or "535.288.01", or 0 outside the table. */
int cuda_level_for_driver(const char *version);
/* Adds "driver 550", or "a driver for CUDA 13.9" past the table. */
void cuda_describe_driver(int level, Text *into);
