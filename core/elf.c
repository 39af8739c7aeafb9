#include "core/elf.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { SECTION_MAX = 1 << 18, NAMES_MAX = 64 << 20, DYNAMIC_MAX = 1 << 20 };

bool elf_open(const Source *source, ElfFile *elf)
{
    *elf = (ElfFile){.source = *source};
    const Elf64_Ehdr *header = &elf->header;
    if (!source_read(source, 0, &elf->header, sizeof elf->header) ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_ident[EI_DATA] != ELFDATA2LSB)
        return false;
    if (!header->e_shoff)
        return true;

    /* Values that do not fit the header are kept in section 0. */
    Elf64_Shdr first = {0};
    if ((!header->e_shnum || header->e_shstrndx == SHN_XINDEX) &&
        !source_read(source, header->e_shoff, &first, sizeof first))
        return false;
    const uint64_t count = header->e_shnum ? header->e_shnum : first.sh_size;
    const uint64_t names = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
    if (header->e_shentsize != sizeof first || count > SECTION_MAX || names >= count)
        return false;

    elf->sections = source_copy(source, header->e_shoff, count * sizeof first);
    if (elf->sections && elf->sections[names].sh_size <= NAMES_MAX) {
        elf->names_size = elf->sections[names].sh_size;
        elf->names = source_copy(source, elf->sections[names].sh_offset, elf->names_size);
    }
    if (!elf->names) {
        elf_close(elf);
        return false;
    }
    elf->count = count;
    return true;
}

void elf_close(ElfFile *elf)
{
    free(elf->sections);
    free(elf->names);
    elf->sections = NULL;
    elf->names = NULL;
    elf->count = 0;
}

const char *elf_section_name(const ElfFile *elf, const Elf64_Shdr *section)
{
    return section->sh_name < elf->names_size ? elf->names + section->sh_name : "";
}

const Elf64_Shdr *elf_find(const ElfFile *elf, const char *prefix)
{
    EACH (section, elf->sections, elf->count)
        if (string_starts(elf_section_name(elf, section), prefix))
            return section;
    return NULL;
}

bool elf_section_data(const ElfFile *elf, const Elf64_Shdr *section, Source *data)
{
    return section->sh_type != SHT_NOBITS &&
           source_slice(&elf->source, section->sh_offset, section->sh_size, data);
}

bool elf_needs(const ElfFile *elf, const char *prefix, char *name, size_t size)
{
    const Elf64_Shdr *section = elf_find(elf, ".dynamic");
    Source dynamic;
    Source strings;
    if (!section || section->sh_link >= elf->count || !elf_section_data(elf, section, &dynamic) ||
        !elf_section_data(elf, &elf->sections[section->sh_link], &strings))
        return false;
    Elf64_Dyn *entries = source_copy(&dynamic, 0, smaller(dynamic.size, DYNAMIC_MAX));
    bool found = false;
    EACH (entry, entries, smaller(dynamic.size, DYNAMIC_MAX) / sizeof *entries) {
        if (found || entry->d_tag == DT_NULL)
            break;
        if (entry->d_tag == DT_NEEDED) {
            name[source_read_some(&strings, entry->d_un.d_val, name, size - 1)] = '\0';
            found = string_starts(name, prefix);
        }
    }
    free(entries);
    return found;
}
