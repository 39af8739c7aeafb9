#include "shim/hooks/plain.h"

#include "core/api.h"
#include "core/scan.h"
#include "shim/signal/known.h"

#include <stdlib.h>

/* The header says where the sections are, and so tells the mapped file from one that replaced it.
 */
typedef struct {
    uint64_t key;
    char *name;
    Elf64_Ehdr header;
} Candidate;

static bool collect(void *context, const Module *module, Generation generation)
{
    (void)generation;
    const ElfW(Phdr) *first = module_segment(module, PT_LOAD);
    Candidate candidate = {.key = known_key(module)};
    if (!first || first->p_offset || !(first->p_flags & PF_R) || !strchr(module->name, '/') ||
        module_is_shim((const void *)module_start(module)) || known_find(candidate.key) ||
        library_is_vendors(path_name(module->name)) || !text_reserve(context, sizeof candidate))
        return false;
    candidate.name = strdup(module->name);
    candidate.header = *(const Elf64_Ehdr *)module_start(module);
    text_append(context, &candidate, sizeof candidate);
    return false;
}

static bool is_plain(const Candidate *candidate)
{
    Source file;
    ElfFile elf = {0};
    const bool plain = source_open(candidate->name, &file) && elf_open(&file, &elf) &&
                       memcmp(&elf.header, &candidate->header, sizeof elf.header) == 0 &&
                       !scan_may_find_code(&elf);
    elf_close(&elf);
    source_close(&file);
    return plain;
}

void plain_libraries_note(void)
{
    Text list = {0};
    modules_walk(collect, &list);
    const Candidate *candidates = (const void *)list.data;
    EACH (candidate, candidates, list.length / sizeof *candidates) {
        Known *known = candidate->name && is_plain(candidate) ? calloc(1, sizeof *known + 1) : NULL;
        if (known) {
            known->key = candidate->key;
            known_add(known);
        }
        free(candidate->name);
    }
    text_free(&list);
}
