#include "guard/fingerprint.h"

#include "core/api.h"
#include "core/api_host.h"
#include "core/hash.h"
#include "guard/cache.h"

#include <unistd.h>

static bool sways_driver(const char *variable, ApiId api)
{
    const size_t length = strcspn(variable, "=");
    return !words_have(api_of(api)->device_variable, variable, length) &&
           (words_have(api_host(api)->swaying_variables, variable, length) ||
            words_have("LD_PRELOAD GPUGUARD_SIM*", variable, length));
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

uint64_t fingerprint_machine(ApiId api, const char *driver, const char *companion)
{
    uint64_t hash = cache_key_start(api_of(api)->name);
    if (!hash)
        return 0;
    hash = hash_file(hash_file(hash, driver), companion ? companion : "");
    hash = host_hash_content(&root_live, hash_number(hash, hash_environment(api)),
                             "/etc/ld.so.preload");
    return api_host(api)->fingerprint(&root_live, hash);
}
