#include "guard/fingerprint.h"

#include "core/file.h"
#include "core/hash.h"
#include "guard/cache.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool sways_driver(const char *variable, ApiId api)
{
    static const char *const prefixes[] = {"CUDA_",  "NVIDIA_",     "__NV",        "HIP_",
                                           "HSA_",   "AMD_",        "GPU_",        "ROCBLAS_",
                                           "ZLUDA_", "LD_PRELOAD=", "GPUGUARD_SIM"};
    if (api == API_CUDA && string_starts(variable, "CUDA_VISIBLE_DEVICES="))
        return false;
    EACH (prefix, prefixes, COUNT(prefixes))
        if (string_starts(variable, *prefix))
            return true;
    return false;
}

/* A sum, since the order of the variables means nothing. */
static uint64_t hash_environment(ApiId api)
{
    uint64_t sum = 0;
    for (char *const *variable = environ; variable && *variable; variable++)
        if (sways_driver(*variable, api))
            sum += hash_string(HASH_START, *variable);
    return sum;
}

/* `access` also consults the device cgroup, and unlike `open` it does not wake the GPU. */
static uint64_t hash_nodes(uint64_t hash, const char *path, const char *prefix)
{
    Folder folder;
    folder_list(path, &folder);
    for (size_t i = 0; i < folder.count; i++) {
        const char *name = folder.entries[i]->d_name;
        char node[PATH_MAX];
        struct stat status = {0};
        if (!string_starts(name, prefix) || !STRING_FORMAT(node, "%s/%s", path, name))
            continue;
        stat(node, &status);
        hash = hash_number(hash_string(hash, name), status.st_rdev);
        hash = hash_number(hash, access(node, R_OK | W_OK) == 0);
    }
    folder_free(&folder);
    return hash;
}

static uint64_t hash_content(uint64_t hash, const char *path)
{
    Text content = {0};
    file_read(path, KIB(4), &content);
    hash = hash_string(hash, text_string(&content));
    text_free(&content);
    return hash;
}

uint64_t fingerprint_machine(ApiId api, const char *driver, const char *rocr)
{
    uint64_t hash = cache_key_start(api_keys[api]);
    if (!hash)
        return 0;
    hash = hash_number(hash_file(hash, driver), hash_environment(api));
    hash = hash_content(hash, "/etc/ld.so.preload");
    if (api == API_HIP) {
        hash = hash_content(hash_file(hash, rocr ? rocr : ""),
                            "/sys/class/kfd/kfd/topology/generation_id");
        return hash_nodes(hash_nodes(hash, "/dev/dri", "renderD"), "/dev", "kfd");
    }
    hash = hash_content(hash, "/sys/module/nvidia/version");
    hash = hash_nodes(hash, "/proc/driver/nvidia/gpus", "");
    hash = hash_nodes(hash, "/dev/nvidia-caps", "");
    hash = hash_number(hash, file_exists("/tmp/nvidia-mps/control"));
    return hash_nodes(hash, "/dev", "nvidia");
}
