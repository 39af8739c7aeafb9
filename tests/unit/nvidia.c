/* NVIDIA's formats and rules, on real code from CUDA 12.0 to 13.3. */
#include "core/cuda/pci.h"
#include "core/scan.h"
#include "sim/cuda/driver.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

typedef void Visit(const char *name, const char *entries);

static void each_fixture(Visit *visit)
{
    Text manifest = fixture_read("cuda/MANIFEST.tsv");
    size_t count = 0;
    char *rest = NULL;
    strtok_r(manifest.data, "\n", &rest);
    for (char *line = NULL; (line = strtok_r(NULL, "\n", &rest)); count++) {
        char name[128];
        STRING_FORMAT(name, "cuda/%.*s", (int)strcspn(line, "\t"), line);
        visit(name, strrchr(line, '\t') + 1);
    }
    CHECK(count >= 33);
    text_free(&manifest);
}

static void compare_with_manifest(const char *name, const char *entries)
{
    static const char *const kinds[KIND_COUNT] = {"elf", "ptx", "ltoir", "?", "?", "?"};
    Code code = fixture_scan(name);
    Text found = {0};
    CHECK_THAT(code.count == 1 && !code.damage[0] && !code.sets->empty, "%s: %s", name,
               code.damage);
    EACH (image, code.sets->images, code.sets->count) {
        text_separate(&found, ",");
        text_add(&found, "%s:%s:%s:", kinds[image->kind], image->target + 3,
                 compression_names[image->compression]);
        if (image->version)
            text_add(&found, "%d.%d", LEVEL_PARTS(image->version));
        else
            text_add(&found, "-");
    }
    CHECK_TEXT(text_string(&found), entries);
    text_free(&found);
    code_free(&code);
}

TEST(every_cuda_fixture_scans_as_its_manifest_says)
{
    each_fixture(compare_with_manifest);
}

TEST(cuda_verdicts)
{
    static const struct {
        const char *file, *gpu, *driver;
        Verdict verdict;
        Reason reason;
    } rows[] = {
        {"12.8-sm61+sm86-lz4.fatbin", "sm_86", "535", VERDICT_NATIVE, REASON_NONE},
        {"12.8-sm61+sm86-zstd.fatbin", "sm_86", "535", VERDICT_INCOMPATIBLE, REASON_COMPRESSION},
        {"12.8-sm61+sm86-zstd.fatbin", "sm_86", "545", VERDICT_INCOMPATIBLE, REASON_COMPRESSION},
        {"12.8-sm61+sm86-zstd.fatbin", "sm_86", "550", VERDICT_NATIVE, REASON_NONE},
        {"12.8-sm61+sm86-zstd.fatbin", "sm_75", "535", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-sm61+sm86-none.fatbin", "sm_89", "535", VERDICT_NATIVE, REASON_NONE},
        {"12.8-sm61+sm86-none.fatbin", "sm_80", "575", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-sm61+sm86-none.fatbin", "sm_90", "575", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-sm61+sm86-none.fatbin", "sm_62", "575", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-sm61+sm86-none.fatbin", "sm_87", "580", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-sm61+sm86-none.fatbin", "sm_87", "595", VERDICT_NATIVE, REASON_NONE},
        {"12.8-sm61+sm86-none.fatbin", "sm_88", "595", VERDICT_UNKNOWN, REASON_PAST_TABLES},
        {"12.8-sm61+sm86-none.fatbin", "sm_140", "610", VERDICT_UNKNOWN, REASON_PAST_TABLES},
        {"12.4-sm87-none.fatbin", "sm_89", "575", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-sm86+ptx86-balance.fatbin", "sm_86", "535", VERDICT_NATIVE, REASON_NONE},
        {"12.8-sm86+ptx86-balance.fatbin", "sm_90", "535", VERDICT_INCOMPATIBLE,
         REASON_COMPRESSION},
        {"12.8-ptx61.ptx", "sm_120", "570", VERDICT_JIT, REASON_NONE},
        {"12.8-ptx61.ptx", "sm_140", "610", VERDICT_JIT, REASON_NONE},
        {"12.8-ptx61.ptx", "sm_61", "565", VERDICT_INCOMPATIBLE, REASON_PTX_VERSION},
        {"12.8-ptx61.ptx", "sm_60", "570", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.8-ptx90a-lz4.fatbin", "sm_90", "570", VERDICT_JIT, REASON_NONE},
        {"12.8-ptx90a-lz4.fatbin", "sm_100", "570", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.9-sm100f+ptx100f-zstd.fatbin", "sm_103", "575", VERDICT_NATIVE, REASON_NONE},
        {"12.9-sm100f+ptx100f-zstd.fatbin", "sm_120", "575", VERDICT_INCOMPATIBLE,
         REASON_NO_TARGET},
        {"12.9-sm120a+ptx80-zstd.fatbin", "sm_121", "575", VERDICT_JIT, REASON_NONE},
        {"12.9-sm120a+ptx80-zstd.fatbin", "sm_120", "570", VERDICT_NATIVE, REASON_NONE},
        {"12.9-sm120a+ptx80-zstd.fatbin", "sm_80", "570", VERDICT_INCOMPATIBLE, REASON_PTX_VERSION},
        {"12.9-sm100f+ptx100f-zstd.fatbin", "sm_107", "615", VERDICT_NATIVE, REASON_NONE},
        {"12.8-sm100a+sm120-none.fatbin", "sm_107", "615", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"12.9-sm101-lz4.fatbin", "sm_110", "580", VERDICT_UNKNOWN, REASON_PAST_TABLES},
        {"13.0-lto80-zstd.fatbin", "sm_61", "580", VERDICT_UNKNOWN, REASON_UNREAD_CODE},
        {"13.3-ptx75-zstd-obfuscated.fatbin", "sm_86", "595", VERDICT_INCOMPATIBLE,
         REASON_PTX_VERSION},
        {"13.3-ptx75-zstd-obfuscated.fatbin", "sm_86", "610", VERDICT_JIT, REASON_NONE},
    };
    EACH (row, rows, COUNT(rows)) {
        char name[128];
        STRING_FORMAT(name, "cuda/cuda%s", row->file);
        Code code = fixture_scan(name);
        const Gpu gpu = gpu_of(row->gpu);
        const Judgement got =
            judge(&code, &gpu, &(Driver){.level = cuda_level_for_driver(row->driver)});
        CHECK_THAT(got.verdict == row->verdict && got.reason == row->reason, "%s on %s, %s: %s, %s",
                   row->file, row->gpu, row->driver, verdict_names[got.verdict],
                   reason_clause(got.reason));
        code_free(&code);
    }
}

static Judgement judge_on(const Code *code, const char *target, int level)
{
    const Gpu gpu = gpu_of(target);
    return judge(code, &gpu, &(Driver){.level = level});
}

static void add(Code *code, uint32_t times, Image first, Image second)
{
    Container container = {.count = second.target[0] ? 2 : 1, .images = {first, second}};
    code_add(code, &container, times);
}

#define CUBIN(name) ((Image){.kind = KIND_CUBIN, .target = name})
#define PTX(name, isa) ((Image){.kind = KIND_PTX, .target = name, .version = (isa)})
#define NOTHING ((Image){0})

TEST(a_cubin_that_fits_beats_nearer_ptx_of_any_version)
{
    static const int versions[] = {LEVEL(7, 1), LEVEL(8, 8), LEVEL(11, 0)};
    EACH (version, versions, COUNT(versions)) {
        Code code = {0};
        add(&code, 1, PTX("sm_86", *version), CUBIN("sm_80"));
        const Judgement got = judge_on(&code, "sm_86", LEVEL(12, 2));
        CHECK(got.verdict == VERDICT_NATIVE && got.level_needed == 0);
        code_free(&code);
    }
}

TEST(the_simulated_driver_takes_a_cubin_before_nearer_ptx)
{
    enum { HEADER = 16, ARCHITECTURE = 0x1C };
    Text fatbin = fixture_read("cuda/cuda12.8-sm86+ptx86-balance.fatbin");
    uint64_t payload = 0;
    for (char *entry = fatbin.data + HEADER; entry < fatbin.data + fatbin.length;
         entry += (uint8_t)entry[4] + payload) {
        memcpy(&payload, entry + 8, sizeof payload);
        if (entry[0] == 1)
            entry[ARCHITECTURE] = 89;
    }
    ((Description *)description_get())->driver.level = LEVEL(12, 4);
    CHECK(sim_accept_image(fatbin.data, &(SimGpu){.gpu.target = "sm_89"}) == CU_OK);
    CHECK(sim_accept_image(fatbin.data, &(SimGpu){.gpu.target = "sm_90"}) ==
          CU_UNSUPPORTED_PTX_VERSION);
    text_free(&fatbin);
}

TEST(a_refused_first_choice_beside_code_that_runs_is_uncertain)
{
    Code ptx = {0};
    Code packed = {0};
    add(&ptx, 1, PTX("sm_75", LEVEL(7, 0)), PTX("sm_86", LEVEL(8, 8)));
    add(&packed, 1, (Image){.kind = KIND_CUBIN, .target = "sm_80", .compression = COMPRESSION_ZSTD},
        PTX("sm_86", LEVEL(7, 1)));
    CHECK(judge_on(&ptx, "sm_86", LEVEL(12, 2)).reason == REASON_DRIVER_CHOICE);
    CHECK(judge_on(&ptx, "sm_86", LEVEL(12, 2)).verdict == VERDICT_UNKNOWN);
    CHECK(judge_on(&ptx, "sm_86", LEVEL(12, 9)).verdict == VERDICT_JIT);
    CHECK(judge_on(&packed, "sm_86", LEVEL(12, 2)).reason == REASON_DRIVER_CHOICE);
    CHECK(judge_on(&packed, "sm_86", LEVEL(12, 4)).verdict == VERDICT_NATIVE);
    code_free(&ptx);
    code_free(&packed);
}

TEST(ptx_past_the_table_needs_a_driver_past_the_table)
{
    static const int versions[] = {LEVEL(9, 9), LEVEL(10, 0), LEVEL(11, 0)};
    EACH (version, versions, COUNT(versions)) {
        Code code = {0};
        add(&code, 1, PTX("sm_75", LEVEL(7, 0)), PTX("sm_80", *version));
        CHECK(judge_on(&code, "sm_86", 0).level_needed > cuda_newest_level());
        CHECK(judge_on(&code, "sm_86", LEVEL(13, 0)).level_needed > cuda_newest_level());
        code_free(&code);
    }
}

TEST(cuda_13_4_and_13_5)
{
    CHECK(cuda_level_for_driver("615.20") == LEVEL(13, 4));
    CHECK(cuda_branch_for_level(cuda_level_for_ptx(LEVEL(9, 5))) == 620);
    const Gpu rubin = gpu_of("sm_107");
    CHECK(driver_lacks_gpu(&(Driver){.level = LEVEL(13, 3)}, &rubin));
    CHECK(!driver_lacks_gpu(&(Driver){.level = LEVEL(13, 4)}, &rubin));
}

TEST(values_past_the_tables_are_unknown)
{
    Code target = {0};
    Code isa = {0};
    add(&target, 1, CUBIN("sm_150"), NOTHING);
    add(&isa, 1, PTX("sm_75", LEVEL(11, 0)), NOTHING);
    CHECK(judge_on(&target, "sm_86", LEVEL(13, 0)).verdict == VERDICT_UNKNOWN);
    CHECK(judge_on(&isa, "sm_86", LEVEL(13, 0)).verdict == VERDICT_UNKNOWN);
    CHECK(cuda_level_for_driver("999") == 0);
    code_free(&target);
    code_free(&isa);
}

TEST(the_needed_driver_cures_compression_and_ptx_together)
{
    Code code = fixture_scan("cuda/cuda12.9-sm120a+ptx80-zstd.fatbin");
    CHECK(judge_on(&code, "sm_80", LEVEL(12, 2)).level_needed == LEVEL(12, 9));
    code_free(&code);
}

TEST(one_extension_is_partial_but_separate_containers_are_alternatives)
{
    Code code = {0};
    add(&code, 100, CUBIN("sm_80"), CUBIN("sm_90"));
    add(&code, 10, CUBIN("sm_90a"), NOTHING);
    CHECK(judge_on(&code, "sm_80", 0).verdict == VERDICT_PARTIAL);
    CHECK(judge_on(&code, "sm_90", 0).verdict == VERDICT_NATIVE);
    add(&code, 300, CUBIN("sm_100"), NOTHING);
    add(&code, 2, CUBIN("sm_70"), NOTHING);
    CHECK(judge_on(&code, "sm_80", 0).verdict == VERDICT_NATIVE);
    CHECK(judge_on(&code, "sm_70", 0).verdict == VERDICT_PARTIAL);
    CHECK(judge_on(&code, "sm_61", 0).verdict == VERDICT_INCOMPATIBLE);
    code_free(&code);
}

TEST(link_step_containers_hold_no_kernels)
{
    static const char *const names[] = {
        "cuda/empty/link-none.fatbin", "cuda/empty/link-zstd.fatbin", "cuda/empty/link-lz4.fatbin"};
    EACH (name, names, COUNT(names)) {
        Code code = fixture_scan(*name);
        CHECK_THAT(code.count == 1 && judge_on(&code, "sm_75", 0).verdict == VERDICT_NO_CODE, "%s",
                   *name);
        code_free(&code);
    }
}

static void cut_everywhere(const char *name, const char *entries)
{
    (void)entries;
    Text content = fixture_read(name);
    for (size_t size = 4; string_ends(name, ".fatbin") && size < content.length; size++) {
        const Source source = source_of_memory(content.data, size);
        Code code = {0};
        scan_file(&source, &code);
        CHECK_THAT(judge_on(&code, "sm_86", 0).verdict == VERDICT_UNKNOWN, "%s cut at %zu", name,
                   size);
        code_free(&code);
    }
    text_free(&content);
}

TEST(a_cut_fatbin_is_unknown)
{
    each_fixture(cut_everywhere);
}

static void compare_with_simulator(const char *name, const char *entries)
{
    (void)entries;
    Text content = fixture_read(name);
    Code code = fixture_scan(name);
    EACH (architecture, sm_architectures, sm_architecture_count) {
        SimGpu sim = {0};
        sm_format((SmTarget){architecture->number, SM_PLAIN}, sim.gpu.target);
        const Judgement got = judge(&code, &sim.gpu, &description_get()->driver);
        const CuResult expected = got.reason == REASON_NO_TARGET     ? CU_NO_BINARY_FOR_GPU
                                  : got.reason == REASON_COMPRESSION ? CU_INVALID_IMAGE
                                  : got.reason == REASON_PTX_VERSION ? CU_UNSUPPORTED_PTX_VERSION
                                                                     : CU_OK;
        const bool agree =
            got.verdict == VERDICT_UNKNOWN || sim_accept_image(content.data, &sim) == expected;
        CHECK_THAT(agree, "%s on %s", name, sim.gpu.target);
    }
    code_free(&code);
    text_free(&content);
}

TEST(judge_and_the_simulated_driver_agree_everywhere)
{
    EACH (release, cuda_releases, cuda_release_count) {
        ((Description *)description_get())->driver.level = release->level;
        each_fixture(compare_with_simulator);
    }
}

TEST(pci_ids_of_well_known_cards)
{
    static const struct {
        const char *name;
        unsigned device;
        int number; /* 0 when the table must not know it */
    } cards[] = {
        {"GTX 680", 0x1180, 30},
        {"Tesla K40m", 0x1023, 35},
        {"Tesla K80", 0x102d, 37},
        {"GTX 750 Ti", 0x1380, 50},
        {"GTX 970", 0x13c2, 52},
        {"Tesla P100", 0x15f8, 60},
        {"GTX 1080 Ti", 0x1b06, 61},
        {"Tesla V100", 0x1db1, 70},
        {"Tesla T4", 0x1eb8, 75},
        {"GTX 1660", 0x2184, 75},
        {"A100", 0x20b0, 80},
        {"RTX 3090", 0x2204, 86},
        {"RTX 4090", 0x2684, 89},
        {"H100", 0x2330, 90},
        {"B200", 0x2901, 100},
        {"B300", 0x3182, 103},
        {"RTX 5090", 0x2b85, 120},
        {"GB10", 0x2e12, 121},
        {"Jetson Thor", 0x2b00, 0},
        {"GA102's audio", 0x1aef, 0},
        {"NVSwitch", 0x22a3, 0},
        {"GTX 580", 0x1080, 0},
        {"no id", 0, 0},
        {"too wide", 0x12204, 0},
    };
    EACH (card, cards, COUNT(cards)) {
        SmTarget target = {0};
        const bool known = cuda_pci_target(card->device, &target);
        CHECK_THAT(known == (card->number != 0) && target.number == card->number, "%s: %d",
                   card->name, target.number);
    }
}

TEST(a_capability_s_pci_id_leads_back_to_it)
{
    EACH (architecture, sm_architectures, sm_architecture_count) {
        const unsigned device = cuda_pci_device((SmTarget){architecture->number, SM_PLAIN});
        SmTarget target = {0};
        CHECK(!device ||
              (cuda_pci_target(device, &target) && target.number == architecture->number));
        CHECK(!device || !architecture->tegra);
    }
    CHECK(cuda_pci_device((SmTarget){86, SM_PLAIN}) && !cuda_pci_device((SmTarget){990, SM_PLAIN}));
}
