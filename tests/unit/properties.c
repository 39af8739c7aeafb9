/* Seeded mutations of real inputs, through the fuzz targets and their properties. */
#include "analyzer/base/support.h"
#include "core/file.h"
#include "guard/protocol.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void mutate(uint8_t *bytes, size_t size)
{
    static const char telling[] = "\0\1\x7F\xFF\x80\n\",:-09[]{}";
    /* Most of what a parser looks at is near the start. */
    const size_t at = random_below((uint32_t)(random_below(2) ? size : smaller(size, 160)));
    const size_t from = random_below((uint32_t)size);
    switch (random_below(4)) {
    case 0:
        bytes[at] ^= (uint8_t)(1 << random_below(8));
        break;
    case 1:
        bytes[at] = (uint8_t)telling[random_below(sizeof telling - 1)];
        break;
    case 2:
        memset(bytes + at, 0xFF, smaller(8, size - at));
        break;
    default:
        memmove(bytes + at, bytes + from,
                smaller(random_below(24), size - (at > from ? at : from)));
    }
}

static void try_mutations(const char *target, const void *seed, size_t seed_size, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        const size_t size = random_below(4) ? seed_size : 1 + random_below((uint32_t)seed_size);
        uint8_t *bytes = malloc(size);
        memcpy(bytes, seed, size);
        for (uint32_t left = round ? 1 + random_below(4) : 0; left; left--)
            mutate(bytes, size);
        const char *broken = fuzz_target(target)->run(bytes, size);
        CHECK_THAT(!broken, "round %d: %s", round, broken);
        free(bytes);
    }
}

static void try_fixture(const char *target, const char *name, int rounds)
{
    Text content = fixture_read(name);
    try_mutations(target, content.data, content.length, rounds);
    text_free(&content);
}

static void try_logs(int rounds)
{
    Text cases = fixture_read("logs.jsonl");
    size_t several_lines = 0;
    for (const char *at = text_string(&cases); *at; at += strspn(at, "\n")) {
        json_t *one = json_loadb(at, strcspn(at, "\n"), 0, NULL);
        const char *log = field_string(one, "log");
        CHECK(*log != '\0');
        several_lines += strchr(log, '\n') != strrchr(log, '\n');
        if (*log)
            try_mutations("log", log, strlen(log), rounds);
        json_decref(one);
        at += strcspn(at, "\n");
    }
    CHECK(several_lines > 0);
    text_free(&cases);
}

TEST(mutated_code_keeps_its_properties)
{
    static const char *const folders[] = {"cuda", "hip"};
    EACH (folder, folders, COUNT(folders)) {
        char path[512];
        Folder files;
        STRING_FORMAT(path, "tests/fixtures/%s", *folder);
        folder_list(path, &files);
        for (size_t i = 0; i < files.count; i++)
            if (strchr(files.entries[i]->d_name, '.') &&
                STRING_FORMAT(path, "%s/%s", *folder, files.entries[i]->d_name))
                try_fixture("code", path, 300);
        folder_free(&files);
    }
}

TEST(mutated_topologies_masks_and_cache_entries_keep_their_properties)
{
    static const char properties[] =
        "gfx_target_version 110000\nunique_id 18446744073709551615\ndomain 0\n";
    static const char list[] = "\x05"
                               "3, GPU-ab,0,4,2,1";
    static const Listing listing = {
        .machine = {.count = 1, .gpus = {{.name = "A", .target = "sm_86"}}}};
    try_mutations("topology", properties, strlen(properties), 5000);
    try_mutations("mask", list, strlen(list), 20000);
    try_mutations("cache", &listing, listing_size(1), 5000);
}

TEST(mutated_logs_traces_and_reports_keep_their_properties)
{
    /* The readers' complaints are expected, and a sanitizer's report still ends the run. */
    FILE *const errors = stderr;
    stderr = fopen("/dev/null", "we");
    try_logs(40);
    try_fixture("trace", "format-1/trace.jsonl", 500);
    try_fixture("report", "format-1/report.json", 500);
    fclose(stderr);
    stderr = errors;
}
