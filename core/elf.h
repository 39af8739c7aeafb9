/* The section table of a 64-bit little-endian ELF file, for any processor. */
#pragma once

#include "core/source.h"

#include <elf.h>

typedef struct {
    Source source;
    Elf64_Ehdr header;
    Elf64_Shdr *sections;
    size_t count;
    char *names;
    size_t names_size;
} ElfFile;

/* False when the header, the section table or its names are cut or malformed. */
bool elf_open(const Source *source, ElfFile *elf);
void elf_close(ElfFile *elf);

const char *elf_section_name(const ElfFile *elf, const Elf64_Shdr *section);
/* The first section whose name starts with `prefix`, or NULL. */
const Elf64_Shdr *elf_find(const ElfFile *elf, const char *prefix);
/* Copies the name of the first needed library that starts with `prefix`; false when there is none.
 */
bool elf_needs(const ElfFile *elf, const char *prefix, char *name, size_t size);
bool elf_section_data(const ElfFile *elf, const Elf64_Shdr *section, Source *data);
