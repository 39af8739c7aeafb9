#include "core/cuda/formats.h"
#include "core/cuda/tables.h"

enum { ABI_7 = 7, ABI_8 = 8, ABI_7_EXACT = 0x800, ABI_8_EXACT = 0x8 };

/* CUDA 13 marks an `a` target with a record in .nv.compat. */
static bool has_exact_record(const ElfFile *elf)
{
    enum { FORMAT_SIZED = 4, ATTRIBUTE_EXACT = 9, RECORDS_MAX = 4096 };
    const Elf64_Shdr *section = elf_find(elf, ".nv.compat");
    Source data;
    if (!section || !elf_section_data(elf, section, &data))
        return false;
    struct {
        uint8_t format, attribute;
        uint16_t value;
    } emit;
    for (uint64_t at = 0; at < RECORDS_MAX && source_read(&data, at, &emit, sizeof emit);
         at += sizeof emit + (emit.format == FORMAT_SIZED ? emit.value : 0))
        if (emit.attribute == ATTRIBUTE_EXACT)
            return emit.value == 1;
    return false;
}

bool cubin_lacks_kernels(const ElfFile *elf)
{
    return elf->count && !elf_find(elf, ".text");
}

void cubin_scan(const ElfFile *elf, Code *code)
{
    const uint32_t flags = elf->header.e_flags;
    Image image = {.kind = KIND_CUBIN};
    switch (elf->header.e_ident[EI_ABIVERSION]) {
    case ABI_7:
        sm_format((SmTarget){(int)(flags & 0xFF), flags & ABI_7_EXACT ? SM_EXACT : SM_PLAIN},
                  image.target);
        break;
    case ABI_8: {
        const bool exact = (flags & ABI_8_EXACT) || has_exact_record(elf);
        sm_format((SmTarget){(int)(flags >> 8 & 0xFF), exact ? SM_EXACT : SM_PLAIN}, image.target);
        break;
    }
    default:
        image.kind = KIND_UNKNOWN;
    }
    code_add_image(code, API_CUDA, &elf->source, image, cubin_lacks_kernels(elf));
}
