#include "core/file.h"
#include "guard/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NODES_MAX = 40,
    PCI_NVIDIA = 0x10DE,
    PCI_AMD = 0x1002,
    CLASS_DISPLAY = 0x03,
    CLASS_ACCELERATOR = 0x12
};

static unsigned long read_hex(const char *device, const char *file)
{
    char path[384];
    char line[32];
    STRING_FORMAT(path, "/sys/bus/pci/devices/%s/%s", device, file);
    file_read_line(path, line, sizeof line);
    return strtoul(line, NULL, 16);
}

static void add_cards(Text *event)
{
    Folder devices;
    int nvidia = 0;
    int amd = 0;
    folder_list("/sys/bus/pci/devices", &devices);
    for (size_t i = 0; i < devices.count; i++) {
        const char *name = devices.entries[i]->d_name;
        const unsigned long api = read_hex(name, "vendor");
        const unsigned long kind =
            api == PCI_NVIDIA || api == PCI_AMD ? read_hex(name, "class") >> 16 : 0;
        if (kind == CLASS_DISPLAY || kind == CLASS_ACCELERATOR)
            ++*(api == PCI_NVIDIA ? &nvidia : &amd);
    }
    folder_free(&devices);
    event_number(event, "nvidia_cards", nvidia);
    event_number(event, "amd_cards", amd);
}

/* Opened, not just looked at: a node may exist without its driver, or be withheld by a cgroup. */
static void add_node(Text *nodes, const char *path)
{
    const int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
    text_separate(nodes, ",");
    text_add(nodes, "\"%s\":%d", path, fd < 0 ? errno : 0);
    if (fd >= 0)
        close(fd);
}

/* A container may have /dev/nvidia3 alone. With none, the first is recorded as absent. */
static void add_numbered_nodes(Text *nodes, const char *stem, int first)
{
    char path[48];
    bool any = false;
    for (int number = first; number < first + NODES_MAX; number++)
        if (STRING_FORMAT(path, "%s%d", stem, number) && file_exists(path)) {
            add_node(nodes, path);
            any = true;
        }
    if (!any && STRING_FORMAT(path, "%s%d", stem, first))
        add_node(nodes, path);
}

static bool in_container(void)
{
    Text groups = {0};
    file_read("/proc/1/cgroup", KIB(8), &groups);
    const bool named =
        strstr(text_string(&groups), "docker") || strstr(text_string(&groups), "kubepods");
    text_free(&groups);
    return named || file_exists("/.dockerenv") || file_exists("/run/.containerenv") ||
           file_exists("/.singularity.d") || file_exists("/run/secrets/kubernetes.io");
}

void record_host(const Recorder *recorder)
{
    char line[160];
    Text event = event_begin("host");
    file_read_line("/sys/module/nvidia/version", line, sizeof line);
    event_string(&event, "nvidia_module", line);
    event_flag(&event, "uvm_module", file_exists("/sys/module/nvidia_uvm"));
    event_flag(&event, "amd_module", file_exists("/sys/class/kfd/kfd"));
    add_cards(&event);

    Text nodes = {0};
    add_node(&nodes, "/dev/nvidiactl");
    add_numbered_nodes(&nodes, "/dev/nvidia", 0);
    add_node(&nodes, "/dev/nvidia-uvm");
    add_node(&nodes, "/dev/kfd");
    add_numbered_nodes(&nodes, "/dev/dri/renderD", 128);
    text_add(&event, ",\"nodes\":{%s}", text_string(&nodes));
    text_free(&nodes);

    event_flag(&event, "container", in_container());
    file_read_line("/proc/sys/kernel/osrelease", line, sizeof line);
    event_flag(&event, "wsl", strcasestr(line, "microsoft") != NULL);
    /* "# R36 (release), REVISION: 4.0, ..." */
    if (file_read_line("/etc/nv_tegra_release", line, sizeof line))
        event_number(&event, "jetson", string_starts(line, "# R") ? strtol(line + 3, NULL, 10) : 1);
    event_end(&event, recorder);
}
