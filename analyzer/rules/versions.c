/* Findings that follow from version numbers alone. */
#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"

#include <string.h>

void rule_driver_lacks_gpu(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const Driver *driver = &process->stacks[API_CUDA].driver;
    /* A GPU that a running driver lists is one that it supports, whatever the table says. */
    EACH (record, process->gpus,
          process->pid || process->log || process->host_facts ? 0 : process->gpu_count) {
        const SmArchitecture *architecture = driver_lacks_gpu(driver, &record->gpu);
        if (!architecture)
            continue;
        Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, record->gpu.target);
        clue_gpu(finding, process, record);
        clue_driver(finding, process, API_CUDA);
        text_free(&finding->fix);
        if (driver->level < architecture->first_level)
            fix_driver(&finding->fix, architecture->first_level, &record->gpu);
        else
            text_add(&finding->fix, "use driver %d, the last for %s", architecture->last_branch,
                     architecture->family);
    }
}

static bool has_telling_sign(const Process *process)
{
    EACH (sign, process->signs, process->sign_count)
        if (sign->cause[0] ? sign->confidence != CONFIDENCE_POSSIBLE &&
                                 !string_equal(sign->cause, "cpu-fallback")
                           : error_suspects(process, sign->api, sign->number).confidence !=
                                     CONFIDENCE_POSSIBLE &&
                                 sign->number != 1)
            return true;
    return false;
}

/* ollama's CUDA 12 backend is zstd-compressed, and has CUDA 12.8 PTX for compute 5.x and 6.x. Its
 * log does not show that, so the driver's version is held against those two floors. */
static void check_floor(const Inquiry *inquiry, int floor, int below_sm)
{
    const Process *process = inquiry->process;
    const char *version = field_string(process->log, "ollama");
    const int level = process->stacks[API_CUDA].driver.level;
    const bool unexplained = field_flag(process->log, "failed") && !has_telling_sign(process);
    const bool recent = strverscmp(version, "0.30") >= 0;
    const bool maybe_recent = string_equal(version, "0") && field_flag(process->log, "new_ollama");
    if (!level || level >= floor || LEVEL_MAJOR(level) < 12 ||
        !(unexplained || recent || maybe_recent) ||
        (floor > CUDA_LEVEL_ZSTD && level < CUDA_LEVEL_ZSTD))
        return;
    EACH (record, process->gpus, process->gpu_count) {
        SmTarget sm;
        if (!sm_parse(record->gpu.target, &sm) || sm.number >= below_sm)
            continue;
        Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, "");
        finding->severity = unexplained || recent ? SEVERITY_ERROR : SEVERITY_WARNING;
        clue_gpu(finding, process, record);
        clue_driver(finding, process, API_CUDA);
        finding_clue(finding, "floor",
                     "recent ollama and llama.cpp builds need driver %d on this GPU",
                     cuda_branch_for_level(floor));
        text_free(&finding->fix);
        fix_driver(&finding->fix, sm.number < 70 ? LEVEL(12, 8) : floor, &record->gpu);
    }
}

void rule_compression_floor(const Inquiry *inquiry)
{
    check_floor(inquiry, CUDA_LEVEL_ZSTD, SM_NUMBER_MAX);
}

void rule_ptx_floor(const Inquiry *inquiry)
{
    check_floor(inquiry, LEVEL(12, 8), 70);
}
