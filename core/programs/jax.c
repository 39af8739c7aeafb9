/* JAX keeps its GPU code in plugins, one for each version of CUDA or ROCm. */
#include "core/programs/profile.h"

const Profile jax_profile = {
    .name = "JAX",
    .packages = "jaxlib jax_plugins jax_cuda* jax_rocm*",
};
