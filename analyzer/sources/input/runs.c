#include "analyzer/sources/input/runs.h"

#include "analyzer/base/message.h"
#include "analyzer/base/support.h"
#include "core/file.h"
#include "core/root.h"
#include "core/settings.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    char *path;
    struct timespec changed;
} Latest;

static void search(const char *root, Latest *latest)
{
    Folder folder;
    folder_list(root, &folder);
    for (size_t i = 0; i < folder.count; i++) {
        const char *name = folder.entries[i]->d_name;
        char *path = string_new("%s/%s", root, name);
        struct stat status;
        if (string_starts(name, "run-") && lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
            (status.st_mtim.tv_sec != latest->changed.tv_sec
                 ? status.st_mtim.tv_sec > latest->changed.tv_sec
                 : status.st_mtim.tv_nsec >= latest->changed.tv_nsec)) {
            string_replace(&latest->path, path);
            latest->changed = status.st_mtim;
        }
        free(path);
    }
    folder_free(&folder);
}

char *runs_latest(void)
{
    Latest latest = {0};
    Text root = {0};
    if (settings_trace_root(&root))
        search(root.data, &latest);
    /* Where the packaged drop-in for ollama.service has them written. */
    if (!getenv("GPUGUARD_DIR")) {
        Text packaged = {0};
        root_locate(&root_live, &packaged, "/var/log/gpuguard");
        search(text_string(&packaged), &latest);
        text_free(&packaged);
    }
    if (!latest.path)
        complain("no runs in %s; record one with: gpuguard run -- COMMAND (a service's need sudo)",
                 root.length ? root.data : "GPUGUARD_DIR, which is not set");
    text_free(&root);
    return latest.path;
}
