/* Which GPUs ROCr's list and then HIP's leave. This numbers the GPUs in a trace and proposes new
 * lists; before one is applied, the real runtime is asked whether it shows what was meant. */
#pragma once

#include "core/mask.h"

/* HIP reads this when HIP_VISIBLE_DEVICES is not set. */
#define HIP_BORROWED_VARIABLE "CUDA_VISIBLE_DEVICES"

/* The positions in `all` that ROCR_VISIBLE_DEVICES selects; `list` is NULL when it is unset. */
Order rocr_select(const Machine *all, const char *list);
/* The same for HIP's list, which counts among ROCr's selection. */
Order hip_select(const Machine *all, const Order *rocr, const char *list);
/* The variable that HIP reads in this process, or NULL when neither is set. */
const char *hip_list_variable(void);
/* The GPUs that HIP shows under this process's variables, with their numbers. */
void hip_visible(const Machine *all, Machine *visible);
