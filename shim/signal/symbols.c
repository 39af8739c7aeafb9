#include "shim/signal/symbols.h"

uintptr_t module_dynamic_value(const Module *module, int64_t tag)
{
    const ElfW(Phdr) *segment = module_segment(module, PT_DYNAMIC);
    for (const ElfW(Dyn) *entry = segment ? (const void *)(module->bias + segment->p_vaddr) : NULL;
         entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader makes these addresses absolute, unless the section is read-only. */
const void *module_dynamic_table(const Module *module, int64_t tag)
{
    const uintptr_t value = module_dynamic_value(module, tag);
    return (const void *)(!value || module_holds(module, value) ? value : module->bias + value);
}

static const ElfW(Sym) * match(const Module *module, uint32_t index, const char *name)
{
    enum { VERSION_HIDDEN = 0x8000 };
    const ElfW(Sym) *symbols = module_dynamic_table(module, DT_SYMTAB);
    const char *names = module_dynamic_table(module, DT_STRTAB);
    const ElfW(Half) *versions = module_dynamic_table(module, DT_VERSYM);
    const bool matches = symbols && names && symbols[index].st_shndx != SHN_UNDEF &&
                         ELF64_ST_BIND(symbols[index].st_info) != STB_LOCAL &&
                         !(versions && versions[index] & VERSION_HIDDEN) &&
                         string_equal(names + symbols[index].st_name, name);
    return matches ? &symbols[index] : NULL;
}

static const ElfW(Sym) * by_gnu_hash(const Module *module, const uint32_t *table, const char *name)
{
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (uint8_t)*at;
    const uint32_t bucket_count = table[0];
    const uint32_t first_hashed = table[1];
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    const uint32_t *chains = buckets + bucket_count;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        const uint32_t entry = chains[index - first_hashed];
        const ElfW(Sym) *symbol = (entry | 1) == (hash | 1) ? match(module, index, name) : NULL;
        if (symbol || entry & 1)
            return symbol;
    }
    return NULL;
}

static const ElfW(Sym) * by_sysv_hash(const Module *module, const uint32_t *table, const char *name)
{
    uint32_t hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash << 4) + (uint8_t)*at;
        hash = (hash ^ (hash >> 24 & 0xF0)) & 0x0FFFFFFF;
    }
    const uint32_t bucket_count = table[0];
    const uint32_t *chains = table + 2 + bucket_count;
    const ElfW(Sym) *symbol = NULL;
    for (uint32_t index = bucket_count ? table[2 + hash % bucket_count] : 0; index && !symbol;
         index = chains[index])
        symbol = match(module, index, name);
    return symbol;
}

const ElfW(Sym) * module_definition(const Module *module, const char *name)
{
    const uint32_t *table = module_dynamic_table(module, DT_GNU_HASH);
    if (table)
        return by_gnu_hash(module, table, name);
    table = module_dynamic_table(module, DT_HASH);
    return table ? by_sysv_hash(module, table, name) : NULL;
}

void *module_function(const Module *module, const char *name)
{
    const ElfW(Sym) *symbol = module_definition(module, name);
    const bool plain = symbol && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
    return plain ? (void *)(module->bias + symbol->st_value) : NULL;
}
