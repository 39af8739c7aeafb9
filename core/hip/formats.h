/* AMD's code formats: offload bundles, plain or compressed, and bare code objects. */
#pragma once

#include "core/formats.h"

/* "__CL" and "CCOB" */
#define BUNDLE_MAGIC 0x4C435F5FU
#define PACKED_BUNDLE_MAGIC 0x424F4343U

/* glibc 2.17's header lacks it. */
enum { MACHINE_AMDGPU = 224 };

/* Adds the bundle at the start of `source`, and returns its length; 0 when it is damaged. */
uint64_t bundle_scan(const Source *source, Code *code);
void code_object_scan(const ElfFile *elf, Code *code);
