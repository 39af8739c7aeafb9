#include "analyzer/engine/cuda/lore.h"

const ApiLore cuda_lore = {&cuda_gpus,  &cuda_drivers, &cuda_start,
                           &cuda_fixes, &cuda_logs,    &cuda_replay};
