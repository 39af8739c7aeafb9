#include "core/scan.h"

#include "core/cuda/formats.h"
#include "core/hip/formats.h"

#include <stdlib.h>
#include <string.h>

typedef uint64_t ContainerScanner(const Source *source, Code *code);

static uint64_t add_unknown(const Source *source, ApiId api, Code *code)
{
    const Container container = {.api = api,
                                 .offset = source->base,
                                 .size = source->size,
                                 .count = 1,
                                 .images = {{.kind = KIND_UNKNOWN, .count = 1}}};
    code_add(code, &container, 1);
    return source->size;
}

/* It names archives outside the file, which hold the code. */
static uint64_t scan_kpack(const Source *source, Code *code)
{
    return add_unknown(source, API_HIP, code);
}

/* OpenMP's own format, which may hold code for either vendor. */
static uint64_t scan_openmp(const Source *source, Code *code)
{
    add_unknown(source, API_CUDA, code);
    return add_unknown(source, API_HIP, code);
}

static const struct {
    const char *section;
    ContainerScanner *scan;
} loadable_sections[] = {
    {".nv_fatbin", fatbin_scan},
    {".hip_fatbin", bundle_scan},
    {".rocm_kpack_ref", scan_kpack},
    {".llvm.offloading", scan_openmp},
};

static const char prelink_section[] = "__nv_relfatbin";

/* The offset of the next byte that is not padding. */
static uint64_t skip_zeros(const Source *source, uint64_t at)
{
    uint8_t block[512];
    for (size_t got = 0; (got = source_read_some(source, at, block, sizeof block));)
        for (size_t i = 0; i < got; i++, at++)
            if (block[i])
                return at;
    return at;
}

static void scan_containers(const Source *source, ContainerScanner *scan, Code *code)
{
    Source rest;
    for (uint64_t at = skip_zeros(source, 0);
         at < source->size && source_slice(source, at, source->size - at, &rest);) {
        const uint64_t length = scan(&rest, code);
        if (!length)
            return;
        at = skip_zeros(source, at + length);
    }
}

static void scan_section(const ElfFile *elf, const Elf64_Shdr *section, ContainerScanner *scan,
                         Code *code)
{
    Source data;
    if (elf_section_data(elf, section, &data))
        scan_containers(&data, scan, code);
    else
        code_damaged(code, section->sh_offset, "a section of GPU code is not in the file");
}

static ContainerScanner *section_scanner(const char *name)
{
    EACH (row, loadable_sections, COUNT(loadable_sections))
        if (string_equal(name, row->section))
            return row->scan;
    return NULL;
}

static bool scan_elf(const Source *source, Code *code)
{
    ElfFile elf;
    if (!elf_open(source, &elf)) {
        const uint8_t *ident = elf.header.e_ident;
        if (ident[EI_CLASS] == ELFCLASS32 || ident[EI_DATA] == ELFDATA2MSB)
            return false;
        code_damaged(code, smaller(elf.header.e_shoff, source->size),
                     "the ELF header or section table is cut short or malformed");
        return true;
    }
    if (elf.header.e_machine == MACHINE_CUDA)
        cubin_scan(&elf, code);
    else if (elf.header.e_machine == MACHINE_AMDGPU)
        code_object_scan(&elf, code);
    else if (!elf.count)
        code_damaged(code, 0, "the ELF file has no section table");
    else
        EACH (section, elf.sections, elf.count) {
            ContainerScanner *scan = section_scanner(elf_section_name(&elf, section));
            /* kpack leaves .hip_fatbin behind without its content. */
            if (scan && !(section->sh_type == SHT_NOBITS && elf_find(&elf, ".rocm_kpack_ref")))
                scan_section(&elf, section, scan, code);
        }
    elf_close(&elf);
    return true;
}

static ContainerScanner *magic_scanner(uint32_t magic)
{
    if (magic == BUNDLE_MAGIC || magic == PACKED_BUNDLE_MAGIC)
        return bundle_scan;
    return magic == FATBIN_MAGIC || magic == FATBIN_OLD_MAGIC ? fatbin_scan : NULL;
}

static bool scan_any(const Source *source, bool all_containers, Code *code)
{
    uint32_t magic = 0;
    if (!source_read(source, 0, &magic, sizeof magic))
        return false;
    if (memcmp(&magic, ELFMAG, SELFMAG) == 0)
        return scan_elf(source, code);
    ContainerScanner *scan = magic_scanner(magic);
    if (!scan)
        return ptx_scan(source, code);
    if (all_containers)
        scan_containers(source, scan, code);
    else
        scan(source, code);
    return true;
}

bool scan_file(const Source *source, Code *code)
{
    return scan_any(source, true, code);
}

bool scan_image(const Source *source, Code *code)
{
    return scan_any(source, false, code);
}

/* Data can hold a magic number by chance, so what does not parse is passed over. */
static void search_data(const Source *data, Code *code)
{
    const uint32_t magic = FATBIN_MAGIC;
    Source rest;
    for (uint64_t at = 0; (at = source_find(data, at, &magic, sizeof magic)) < data->size &&
                          source_slice(data, at, data->size - at, &rest);) {
        const uint64_t length = fatbin_scan(&rest, code);
        at += length ? length : 1;
    }
    code->damage[0] = '\0';
}

void scan_unregistered(const Source *source, Code *prelink, Code *elsewhere)
{
    ElfFile elf;
    if (!elf_open(source, &elf))
        return;
    EACH (section, elf.sections, elf.count) {
        const char *name = elf_section_name(&elf, section);
        const bool is_data = section->sh_type == SHT_PROGBITS &&
                             (section->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
                             !string_starts(name, ".eh_frame") &&
                             !string_starts(name, ".gcc_except");
        Source data;
        if (string_equal(name, prelink_section))
            scan_section(&elf, section, fatbin_scan, prelink);
        else if (is_data && !section_scanner(name) && elf_section_data(&elf, section, &data))
            search_data(&data, elsewhere);
    }
    elf_close(&elf);
}
