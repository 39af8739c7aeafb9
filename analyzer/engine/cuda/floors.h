/* Recent ggml builds for CUDA 12 are zstd-compressed, and have CUDA 12.8 PTX for compute 5.x and
 * 6.x. A log does not show that, so the driver's version is held against those two floors. */
#pragma once

#include "analyzer/engine/findings/finding.h"

void floor_of_compression(const Inquiry *inquiry);
void floor_of_ptx(const Inquiry *inquiry);
