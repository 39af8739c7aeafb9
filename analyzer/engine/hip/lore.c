#include "analyzer/engine/hip/lore.h"

const ApiLore hip_lore = {&hip_gpus, &hip_drivers, &hip_start, &hip_fixes, &hip_logs, &hip_replay};
