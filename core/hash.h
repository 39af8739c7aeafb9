/* FNV-1a, for cache keys and names. It guards against change, not against an adversary. */
#pragma once

#include "core/base.h"

#define HASH_START 0xCBF29CE484222325ULL

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
/* NULL hashes differently from every string. */
uint64_t hash_string(uint64_t hash, const char *string);
uint64_t hash_number(uint64_t hash, uint64_t number);
/* Takes in what changes when the file is replaced or written to. */
uint64_t hash_file(uint64_t hash, const char *path);
