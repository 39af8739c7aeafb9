/* Findings about which copies of the vendors' libraries were loaded. */
#include "analyzer/rules/rules.h"

#include <stdlib.h>
#include <string.h>

static bool same_folder(const char *a, const char *b)
{
    return path_name(a) - a == path_name(b) - b && strncmp(a, b, (size_t)(path_name(a) - a)) == 0;
}

static int level_of(const Library *library)
{
    char version[32];
    path_version(library->path, version, sizeof version);
    return level_parse(version);
}

static void accuse(const Inquiry *inquiry, const Library *user, const Library *copy)
{
    Finding *finding = finding_open(inquiry, CONFIDENCE_POSSIBLE, path_name(copy->path));
    finding->severity = SEVERITY_WARNING;
    finding_clue(finding, "loaded", "%s", copy->path);
    finding_clue(finding, "beside", "%s, which comes from another installation", user->path);
}

/* These come as sets that work only together. */
void rule_shadowed(const Inquiry *inquiry)
{
    static const struct {
        const char *user, *part;
        bool same_version;
    } sets[] = {
        {"libcudnn.so", "libcudnn_", true},
        {"libcublas.so", "libcublasLt", true},
        {"libamdhip64", "libhsa-runtime64", false},
    };
    const Process *process = inquiry->process;
    EACH (set, sets, COUNT(sets)) {
        const Library *user = process_library(process, set->user);
        EACH (library, process->program.libraries, user ? process->program.count : 0) {
            const bool differs = set->same_version
                                     ? !level_of(user) || level_of(user) != level_of(library)
                                     : process->stacks[API_HIP].init == INIT_FAILED;
            if (string_starts(path_name(library->path), set->part) &&
                !same_folder(user->path, library->path) && differs)
                accuse(inquiry, user, library);
        }
    }
}

/* Up to JetPack 6, a Jetson runs only libraries that were built for it. */
void rule_jetson(const Inquiry *inquiry)
{
    enum { FIRST_SBSA_RELEASE = 38 };
    const Process *process = inquiry->process;
    const int release = field_int(process->host_facts, "jetson");
    bool older_jetson = release && release < FIRST_SBSA_RELEASE;
    EACH (record, process->gpus, release ? 0 : process->gpu_count)
        older_jetson |= (string_equal(record->gpu.target, "sm_72") ||
                         string_equal(record->gpu.target, "sm_87")) &&
                        process->stacks[API_CUDA].driver.level < LEVEL(13, 0);
    EACH (library, process->program.libraries, older_jetson ? process->program.count : 0)
        if (strstr(library->path, "sbsa") || strstr(library->path, "/ollama/cuda_v")) {
            Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, "");
            finding_clue(finding, "loaded", "%s", library->path);
            const Library *backend = process_own_library(process, API_CUDA);
            if (backend)
                about_backend(finding, process, backend->path, NULL);
        }
}
