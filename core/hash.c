#include "core/hash.h"

#include <string.h>
#include <sys/stat.h>

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ at[i]) * 0x100000001B3ULL;
    return hash;
}

uint64_t hash_string(uint64_t hash, const char *string)
{
    return string ? hash_bytes(hash, string, strlen(string) + 1) : hash_number(hash, UINT64_MAX);
}

uint64_t hash_number(uint64_t hash, uint64_t number)
{
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
    return hash_bytes(hash, bytes, sizeof bytes);
}

uint64_t hash_file(uint64_t hash, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    const uint64_t facts[] = {status.st_dev, status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    EACH (fact, facts, COUNT(facts))
        hash = hash_number(hash, *fact);
    return hash;
}
