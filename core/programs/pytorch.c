/* PyTorch counts GPUs through NVML, and fails when CUDA then shows fewer. So it has no executable
 * here: its mask has to be set before the interpreter starts. */
#include "core/programs/profile.h"

const Profile pytorch_profile = {
    .name = "PyTorch",
    .backend_places = "lib/libtorch*",
    .packages = "torch",
};
