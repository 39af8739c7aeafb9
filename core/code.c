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

static CodeSet *find_set(const Code *code, const CodeSet *like)
{
    EACH (set, code->sets, code->count) {
        bool same = set->count == like->count && set->empty == like->empty && set->api == like->api;
        for (size_t i = 0; same && i < set->count; i++)
            same = same_image(&set->images[i], &like->images[i]);
        if (same)
            return set;
    }
    return NULL;
}

/* The set borrows the container's images. */
static CodeSet set_of(const Container *container, bool empty, uint32_t times)
{
    return (CodeSet){.api = container->api,
                     .empty = empty,
                     .containers = times,
                     .offset = container->offset,
                     .size = container->size,
                     .count = container->count,
                     .images = (Image *)container->images};
}

bool code_has_like(const Code *code, const Container *container)
{
    const CodeSet like = set_of(container, false, 1);
    return find_set(code, &like) != NULL;
}

/* A probe wants a container that is quick to compile, yet too large to be without kernels. */
static bool better_sample(uint64_t size, uint64_t than)
{
    return than < KIB(16) ? size > than : size >= KIB(16) && size < than;
}

static void add_new_set(Code *code, const CodeSet *added)
{
    CodeSet *sets =
        code->count < SET_MAX ? realloc(code->sets, (code->count + 1) * sizeof *sets) : NULL;
    if (sets) {
        code->sets = sets;
        sets[code->count] = (CodeSet){0};
    }
    Image *images = sets ? calloc(added->count + 1, sizeof *images) : NULL;
    if (!images) {
        code_damaged(code, added->offset, "more than 1024 different kinds of container");
        return;
    }
    memcpy(images, added->images, added->count * sizeof *images);
    sets[code->count] = *added;
    sets[code->count++].images = images;
}

static void add_set(Code *code, const CodeSet *added)
{
    CodeSet *set = find_set(code, added);
    if (!set) {
        add_new_set(code, added);
        return;
    }
    set->containers += added->containers;
    for (size_t i = 0; i < set->count; i++)
        set->images[i].count += added->images[i].count;
    if (better_sample(added->size, set->size)) {
        set->offset = added->offset;
        set->size = added->size;
    }
}

void code_add(Code *code, const Container *container, uint32_t times)
{
    const CodeSet set = set_of(container, container->empty, times);
    add_set(code, &set);
}

void code_add_image(Code *code, ApiId api, const Source *source, Image image, bool empty)
{
    image.count = 1;
    add_set(code, &(CodeSet){api, empty, 1, source->base, source->size, 1, &image});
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

static void describe_images(Container *all, Text *into)
{
    static const char labels[KIND_COUNT][16] = {"cubin",        "PTX",    "LTO IR",
                                                "code objects", "SPIR-V", "unknown code"};
    qsort(all->images, all->count, sizeof *all->images, compare_images);
    EACH (image, all->images, all->count) {
        const Image *before = image == all->images ? NULL : image - 1;
        if (!before || before->kind != image->kind || before->version != image->version) {
            text_add(into, "%s%s", before ? "; " : "", labels[image->kind]);
            if (image->version)
                text_add(into, " %d.%d", LEVEL_PARTS(image->version));
            text_add(into, "%s", image->target[0] ? " for" : "");
        }
        text_add(into, "%s%s", image->target[0] ? " " : "", image->target);
    }
    if (!all->count)
        text_add(into, "no kernels");
}

void code_describe(const Code *code, Text *into)
{
    Container *all = calloc(1, sizeof *all);
    if (!all) {
        into->failed = true;
        return;
    }
    bool compressed[COMPRESSION_COUNT] = {0};
    bool whole = true;
    EACH (set, code->sets, code->count) {
        if (set->empty)
            continue;
        EACH (image, set->images, set->count) {
            Image plain = {.kind = image->kind,
                           .version = image->kind == KIND_PTX ? image->version : 0};
            STRING_SET(plain.target, image->target);
            whole &= container_add(all, &plain);
            compressed[image->compression] = true;
        }
    }
    describe_images(all, into);
    free(all);
    if (!whole)
        text_put(into, " and more");
    for (int i = COMPRESSION_NONE + 1; i < COMPRESSION_COUNT; i++)
        if (compressed[i])
            text_add(into, "; %s-compressed", compression_names[i]);
    if (code->damage[0])
        text_add(into, "; %s at offset %llu", code->damage,
                 (unsigned long long)code->damage_offset);
}

void code_copy(const Code *from, Code *to)
{
    EACH (set, from->sets, from->count)
        add_set(to, set);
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
