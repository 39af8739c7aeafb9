/* Narrows AMD's device lists, as core/api_host.h asks. ROCr filters first, and HIP's list counts
 * among what is left. When HIP has a list, that is the one to narrow, since a shorter ROCr list
 * would change what its entries mean. */
#pragma once

#include "core/api_host.h"

bool hip_complete(Installed *installed, Machine *listed);
bool hip_spell(const Machine *installed, Choice *choice);
bool hip_write_lists(const Machine *installed, Choice *choice);
void hip_shield(const Root *root, const char *variable);
