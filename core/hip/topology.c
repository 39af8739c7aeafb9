#include "core/hip/topology.h"

#include "core/hip/tables.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NODES KFD_TOPOLOGY "/nodes"

enum { PATH_SIZE = 112, CAPABILITY_SRAMECC = 0x04000000, BANK_MAX = 16 };

bool topology_parse(const char *text, NodeProperties *properties)
{
#define FIELD(name)                               \
    {                                             \
#name " ", offsetof(NodeProperties, name) \
    }
    static const struct {
        char start[24];
        size_t offset;
    } fields[] = {
        FIELD(gfx_target_version), FIELD(unique_id),  FIELD(location_id),  FIELD(domain),
        FIELD(drm_render_minor),   FIELD(capability), FIELD(device_id),    FIELD(cpu_cores_count),
        FIELD(mem_banks_count),    FIELD(heap_type),  FIELD(size_in_bytes)};
    *properties = (NodeProperties){0};
    if (!*text)
        return false;
    while (*text) {
        const char *value = text + strcspn(text, " \n");
        const size_t digits = *value == ' ' ? strspn(value + 1, "0123456789") : 0;
        if (value == text || !digits || value[1 + digits] != '\n')
            return false;
        EACH (field, fields, COUNT(fields))
            if (string_starts(text, field->start))
                *(uint64_t *)(void *)((char *)properties + field->offset) =
                    strtoull(value, NULL, 10);
        text = value + digits + 2;
    }
    return true;
}

static bool read_properties(const Root *root, const char *path, NodeProperties *properties)
{
    Text content = {0};
    const bool ok = root_read(root, KIB(16), &content, "%s", path) &&
                    topology_parse(text_string(&content), properties);
    text_free(&content);
    return ok;
}

static uint64_t read_memory(const Root *root, const char *node, uint64_t banks)
{
    enum { HEAP_PUBLIC = 1, HEAP_PRIVATE = 2 };
    uint64_t total = 0;
    for (unsigned bank = 0; bank < smaller(banks, BANK_MAX); bank++) {
        char path[PATH_SIZE];
        NodeProperties properties;
        STRING_FORMAT(path, NODES "/%s/mem_banks/%u/properties", node, bank);
        if (read_properties(root, path, &properties) &&
            (properties.heap_type == HEAP_PUBLIC || properties.heap_type == HEAP_PRIVATE))
            total += properties.size_in_bytes;
    }
    return total;
}

/* libdrm's list has rows of "device,<tab>revision,<tab>name". */
static void read_name(const Root *root, const NodeProperties *properties, Gpu *gpu)
{
    char line[32];
    Text names = {0};
    const unsigned revision = (unsigned)root_hex(root, "/sys/class/drm/renderD%u/device/revision",
                                                 (unsigned)properties->drm_render_minor);
    STRING_FORMAT(line, "\n%04X,\t%02X,\t", (unsigned)properties->device_id, revision);
    root_read(root, MIB(1), &names, "/usr/share/libdrm/amdgpu.ids");
    const char *row = strstr(text_string(&names), line);
    if (row)
        string_copy(gpu->name, smaller(sizeof gpu->name, strcspn(row + strlen(line), "\n") + 1),
                    row + strlen(line));
    text_free(&names);
}

static void set_targets(const NodeProperties *properties, int hip_level, Gpu *gpu)
{
    const int version = (int)(properties->gfx_target_version % 1000000);
    const GfxTarget real = gfx_of_version(version / 10000, version / 100 % 100, version % 100);
    char variable[48];
    STRING_FORMAT(variable, "HSA_OVERRIDE_GFX_VERSION_%d", gpu->node);
    const char *override =
        !hip_level || hip_level >= HIP_LEVEL_NODE_OVERRIDE ? getenv(variable) : NULL;
    override = override ? override : getenv("HSA_OVERRIDE_GFX_VERSION");
    GfxTarget target;
    if (!override || !gfx_of_override(override, &target))
        target = real;
    if (!string_equal(target.name, real.name))
        STRING_SET(gpu->real_target, real.name);
    if (target.processor && target.processor->sramecc)
        target.sramecc = properties->capability & CAPABILITY_SRAMECC ? FEATURE_ON : FEATURE_OFF;
    /* Without the variable it is the kernel driver's default, which is off on a discrete GPU. */
    if (target.processor && target.processor->xnack)
        target.xnack = string_equal(getenv("HSA_XNACK"), "1") ? FEATURE_ON : FEATURE_OFF;
    gfx_format(&target, gpu->target);
    gpu->integrated = properties->cpu_cores_count || (real.processor && real.processor->integrated);
}

typedef enum { NODE_CPU, NODE_GPU, NODE_SKIPPED, NODE_BAD } NodeKind;

static NodeKind read_node(const Root *root, const char *node, int hip_level, Gpu *gpu,
                          char path[static PATH_SIZE])
{
    char line[32];
    const char *cursor = line;
    string_format(path, PATH_SIZE, NODES "/%s/gpu_id", node);
    /* The kernel answers EPERM for a GPU that the device cgroup withholds. */
    if (!root_line(root, line, sizeof line, "%s", path))
        return errno == EPERM ? NODE_SKIPPED : NODE_BAD;
    const int id = string_number(&cursor);
    if (id <= 0)
        return id == 0 ? NODE_CPU : NODE_BAD;

    NodeProperties properties;
    string_format(path, PATH_SIZE, NODES "/%s/properties", node);
    if (!read_properties(root, path, &properties) || !properties.gfx_target_version ||
        !properties.drm_render_minor)
        return NODE_BAD;
    string_format(path, PATH_SIZE, "/dev/dri/renderD%u", (unsigned)properties.drm_render_minor);
    if (!root_allows(root, R_OK | W_OK, "%s", path) || !root_allows(root, R_OK | W_OK, "/dev/kfd"))
        return NODE_SKIPPED;

    set_targets(&properties, hip_level, gpu);
    if (properties.unique_id)
        STRING_FORMAT(gpu->uuid, "GPU-%016llx", (unsigned long long)properties.unique_id);
    topology_format_pci((uint32_t)properties.domain, (uint32_t)properties.location_id, gpu);
    gpu->memory_total = read_memory(root, node, properties.mem_banks_count);
    read_name(root, &properties, gpu);
    return NODE_GPU;
}

void topology_format_pci(uint32_t domain, uint32_t location, Gpu *gpu)
{
    STRING_FORMAT(gpu->pci, "%04x:%02x:%02x.%x", domain, location >> 8 & 0xFF, location >> 3 & 0x1F,
                  location & 7);
}

bool topology_read(const Root *root, int hip_level, Installed *topology)
{
    Machine *machine = &topology->machine;
    machine->count = topology->skipped = 0;
    topology->problem[0] = '\0';
    Folder nodes;
    if (!root_list(root, &nodes, NODES)) {
        if (errno != ENOENT)
            STRING_SET(topology->problem, NODES " cannot be listed");
        return topology->problem[0];
    }
    int accessible = 0;
    for (size_t i = 0; i < nodes.count && !topology->problem[0]; i++) {
        char path[PATH_SIZE];
        Gpu gpu = {.api = API_HIP, .index = (int)machine->count, .node = accessible};
        const NodeKind kind = read_node(root, nodes.entries[i]->d_name, hip_level, &gpu, path);
        if (kind == NODE_BAD)
            STRING_FORMAT(topology->problem, "%s is unreadable or malformed", path);
        else if (kind == NODE_GPU && machine->count == GPU_MAX)
            STRING_SET(topology->problem, "there are more than 128 GPUs");
        else if (kind == NODE_GPU)
            machine->gpus[machine->count++] = gpu;
        topology->skipped += kind == NODE_SKIPPED;
        accessible += kind != NODE_SKIPPED;
    }
    folder_free(&nodes);
    return true;
}

void topology_driver_version(const Root *root, char *version, size_t size)
{
    char release[72];
    if (!root_line(root, version, size, "/sys/module/amdgpu/version") &&
        root_line(root, release, sizeof release, "/proc/sys/kernel/osrelease"))
        string_format(version, size, "in kernel %s", release);
}
