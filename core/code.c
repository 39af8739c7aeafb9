#include "core/code.h"

#include <stdlib.h>
#include <string.h>

const char *const kind_names[KIND_COUNT] = {"cubin", "ptx", "lto", "amdgpu", "spirv", "unknown"};
const char *const compression_names[COMPRESSION_COUNT] = {"none", "lz4", "zstd", "zlib", "unknown"};

static bool same_image(const Image *a, const Image *b)
{
    return a->kind == b->kind && a->compression == b->compression && a->version == b->version &&
           a->bundle_version == b->bundle_version && strcmp(a->target, b->target) == 0;
}

bool container_add(Container *container, const Image *image)
{
    EACH (known, container->images, container->count)
        if (same_image(known, image)) {
            known->count += image->count;
            return true;
        }
    if (container->count == IMAGE_MAX)
        return false;
    container->images[container->count++] = *image;
    return true;
}

static CodeSet *find_set(const Code *code, const Container *container, bool empty)
{
    EACH (set, code->sets, code->count) {
        bool same =
            set->count == container->count && set->empty == empty && set->api == container->api;
        for (size_t i = 0; same && i < set->count; i++)
            same = same_image(&set->images[i], &container->images[i]);
        if (same)
            return set;
    }
    return NULL;
}

bool code_has_like(const Code *code, const Container *container)
{
    return find_set(code, container, false) != NULL;
}

/* A probe wants a container that is quick to compile, yet too large to be without kernels. */
static bool better_sample(uint64_t size, uint64_t than)
{
    return than < KIB(16) ? size > than : size >= KIB(16) && size < than;
}

static void add_set(Code *code, const Container *container, uint32_t times)
{
    CodeSet *sets =
        code->count < SET_MAX ? realloc(code->sets, (code->count + 1) * sizeof *sets) : NULL;
    if (sets) {
        code->sets = sets;
        sets[code->count] = (CodeSet){0};
    }
    Image *images = sets ? calloc(container->count + 1, sizeof *images) : NULL;
    if (!images) {
        code_damaged(code, container->offset, "more than 1024 different kinds of container");
        return;
    }
    memcpy(images, container->images, container->count * sizeof *images);
    sets[code->count++] = (CodeSet){.api = container->api,
                                    .empty = container->empty,
                                    .containers = times,
                                    .offset = container->offset,
                                    .size = container->size,
                                    .count = container->count,
                                    .images = images};
}

void code_add(Code *code, const Container *container, uint32_t times)
{
    CodeSet *set = find_set(code, container, container->empty);
    if (!set) {
        add_set(code, container, times);
        return;
    }
    set->containers += times;
    for (size_t i = 0; i < set->count; i++)
        set->images[i].count += container->images[i].count;
    if (better_sample(container->size, set->size)) {
        set->offset = container->offset;
        set->size = container->size;
    }
}

bool code_damaged(Code *code, uint64_t offset, const char *reason)
{
    if (!code->damage[0]) {
        STRING_SET(code->damage, reason);
        code->damage_offset = offset;
    }
    return false;
}

uint32_t code_containers(const Code *code, ApiId api)
{
    uint32_t total = 0;
    EACH (set, code->sets, code->count)
        if (set->api == api && !set->empty)
            total += set->containers;
    return total;
}

static int compare_images(const void *first, const void *second)
{
    const Image *a = first;
    const Image *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->version != b->version)
        return a->version < b->version ? -1 : 1;
    return strverscmp(a->target, b->target);
}

void code_describe(const Code *code, Text *into)
{
    static const char *const labels[KIND_COUNT] = {"cubin",        "PTX",    "LTO IR",
                                                   "code objects", "SPIR-V", "unknown code"};
    Container all = {0};
    bool compressed[COMPRESSION_COUNT] = {0};
    EACH (set, code->sets, code->count)
        EACH (image, set->images, set->empty ? 0 : set->count) {
            Image plain = {.kind = image->kind,
                           .version = image->kind == KIND_PTX ? image->version : 0};
            STRING_SET(plain.target, image->target);
            container_add(&all, &plain);
            compressed[image->compression] = true;
        }
    qsort(all.images, all.count, sizeof *all.images, compare_images);

    EACH (image, all.images, all.count) {
        const Image *before = image == all.images ? NULL : image - 1;
        if (!before || before->kind != image->kind || before->version != image->version) {
            text_add(into, "%s%s", before ? "; " : "", labels[image->kind]);
            if (image->version)
                text_add(into, " %d.%d", LEVEL_PARTS(image->version));
            text_add(into, "%s", image->target[0] ? " for" : "");
        }
        text_add(into, "%s%s", image->target[0] ? " " : "", image->target);
    }
    if (!all.count)
        text_add(into, "no kernels");
    for (int i = COMPRESSION_NONE + 1; i < COMPRESSION_COUNT; i++)
        if (compressed[i])
            text_add(into, "; %s-compressed", compression_names[i]);
    if (code->damage[0])
        text_add(into, "; %s at offset %llu", code->damage,
                 (unsigned long long)code->damage_offset);
}

void code_copy(const Code *from, Code *to)
{
    EACH (set, from->sets, from->count) {
        Container container = {set->api, set->offset, set->size, set->empty, set->count, {{0}}};
        memcpy(container.images, set->images, set->count * sizeof *set->images);
        code_add(to, &container, set->containers);
    }
    if (from->damage[0])
        code_damaged(to, from->damage_offset, from->damage);
}

void code_free(Code *code)
{
    EACH (set, code->sets, code->count)
        free(set->images);
    free(code->sets);
    *code = (Code){0};
}
