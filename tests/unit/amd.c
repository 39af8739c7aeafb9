/* AMD's formats and rules, on real code from clang 18 to 22. */
#include "core/file.h"
#include "core/hip/rocblas.h"
#include "core/hip/tables.h"
#include "core/hip/topology.h"
#include "core/scan.h"
#include "tests/unit/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(every_hip_fixture_scans_as_its_manifest_says)
{
    Text manifest = fixture_read("hip/MANIFEST.tsv");
    char *rest = NULL;
    size_t count = 0;
    strtok_r(manifest.data, "\n", &rest);
    for (char *line = NULL; (line = strtok_r(NULL, "\n", &rest)); count++) {
        char name[128];
        STRING_FORMAT(name, "hip/%.*s", (int)strcspn(line, "\t"), line);
        Code code = fixture_scan(name);
        Text found = {0};
        CHECK_THAT(code.count == 1 && !code.damage[0], "%s: %s", name, code.damage);
        EACH (image, code.sets->images, code.sets->count)
            text_add(&found, "%s%s", found.length ? "," : "\t", image->target);
        const Image *first = code.sets->images;
        if (first->bundle_version)
            text_add(&found, "\tCCOB-v%d-%s", first->bundle_version,
                     compression_names[first->compression]);
        else
            text_add(&found, "\tnone");
        CHECK_THAT(string_ends(line, text_string(&found)), "%s: %s", name, text_string(&found));
        text_free(&found);
        code_free(&code);
    }
    CHECK(count >= 12);
    text_free(&manifest);
}

TEST(bundles_follow_each_other_at_page_boundaries)
{
    static const char *const names[] = {"hip/gfx1100.hipfb", "hip/gfx1030_gfx1100.ccob1.hipfb",
                                        "hip/gfx1030_gfx1100.ccob2.hipfb",
                                        "hip/gfx1030_gfx1100.ccob3.hipfb"};
    EACH (name, names, COUNT(names)) {
        Text one = fixture_read(*name);
        Text section = {0};
        for (int i = 0; i < 3; i++)
            for (text_append(&section, one.data, one.length); section.length % 4096;)
                text_append(&section, "", 1);
        const Source source = source_of_memory(section.data, section.length);
        Code code = {0};
        scan_file(&source, &code);
        CHECK_THAT(code_containers(&code, API_HIP) == 3 && !code.damage[0], "%s: %s", *name,
                   code.damage);
        code_free(&code);
        text_free(&one);
        text_free(&section);
    }
}

TEST(a_generic_target_covers_its_own_family_alone)
{
    static const struct {
        const char *generic, *member, *stranger;
    } families[] = {
        {"gfx11-7-generic", "gfx1172", "gfx1154"},
        {"gfx12-generic", "gfx1201", "gfx1250"},
        {"gfx12-5-generic", "gfx1251", "gfx1200"},
        {"gfx13-generic", "gfx1310", "gfx1250"},
    };
    EACH (family, families, COUNT(families)) {
        Code code = {0};
        Container container = {.api = API_HIP, .count = 1, .images = {{.kind = KIND_AMDGPU}}};
        STRING_SET(container.images[0].target, family->generic);
        code_add(&code, &container, 1);
        const Gpu member = gpu_of(family->member);
        const Gpu stranger = gpu_of(family->stranger);
        CHECK(judge(&code, &member, &(Driver){0}).verdict == VERDICT_NATIVE);
        CHECK(judge(&code, &stranger, &(Driver){0}).verdict == VERDICT_INCOMPATIBLE);
        code_free(&code);
    }
}

TEST(every_processor_has_a_whole_name_and_a_code_of_its_own)
{
    EACH (processor, gfx_processors, gfx_processor_count) {
        CHECK(memchr(processor->name, '\0', sizeof processor->name));
        CHECK(gfx_processor_by_code(processor->code) == processor);
    }
}

TEST(hip_verdicts)
{
    static const struct {
        const char *file, *gpu, *hip;
        Verdict verdict;
        Reason reason;
    } rows[] = {
        {"gfx1100.hipfb", "gfx1100", "5.7", VERDICT_NATIVE, REASON_NONE},
        {"gfx1100.hsaco", "gfx1101", "6.3", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"gfx1100.hipfb", "gfx1300", "6.3", VERDICT_UNKNOWN, REASON_PAST_TABLES},
        {"gfx1100_cov6.hipfb", "gfx1100", "6.2", VERDICT_INCOMPATIBLE, REASON_RUNTIME_VERSION},
        {"gfx1100_cov6.hipfb", "gfx1100", "6.3", VERDICT_NATIVE, REASON_NONE},
        {"gfx90a_xnack-off.hipfb", "gfx90a:sramecc+:xnack-", "6.3", VERDICT_NATIVE, REASON_NONE},
        {"gfx90a_xnack-off.hipfb", "gfx90a:xnack+", "6.3", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"generic_gfx10-3_gfx11.hipfb", "gfx1151", "6.4", VERDICT_NATIVE, REASON_NONE},
        {"generic_gfx10-3_gfx11.hipfb", "gfx1036", "6.3", VERDICT_INCOMPATIBLE,
         REASON_RUNTIME_VERSION},
        {"generic_gfx10-3_gfx11.hipfb", "gfx1201", "6.4", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"generic_gfx10-3_gfx11.hipfb", "gfx1154", "7.2", VERDICT_NATIVE, REASON_NONE},
        {"generic_gfx10-3_gfx11.hipfb", "gfx1170", "7.2", VERDICT_INCOMPATIBLE, REASON_NO_TARGET},
        {"gfx1100_amdgcnspirv.hipfb", "gfx1100", "6.4", VERDICT_NATIVE, REASON_NONE},
        {"gfx1100_amdgcnspirv.hipfb", "gfx1201", "6.4", VERDICT_JIT, REASON_NONE},
        {"gfx1030_gfx1100.ccob2-zlib.hipfb", "gfx1030", "6.1", VERDICT_INCOMPATIBLE,
         REASON_RUNTIME_VERSION},
        {"gfx1030_gfx1100.ccob2.hipfb", "gfx1030", "6.2", VERDICT_NATIVE, REASON_NONE},
        {"gfx1030_gfx1100.ccob1.hipfb", "gfx1030", "6.4", VERDICT_UNKNOWN, REASON_PAST_TABLES},
    };
    EACH (row, rows, COUNT(rows)) {
        char name[128];
        STRING_FORMAT(name, "hip/%s", row->file);
        Code code = fixture_scan(name);
        const Gpu gpu = gpu_of(row->gpu);
        const Judgement got = judge(&code, &gpu, &(Driver){.level = level_parse(row->hip)});
        CHECK_THAT(got.verdict == row->verdict && got.reason == row->reason, "%s on %s, %s: %s, %s",
                   row->file, row->gpu, row->hip, verdict_names[got.verdict],
                   reason_clause(got.reason));
        code_free(&code);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void touch(const char *root, const char *relative)
{
    char path[512];
    STRING_FORMAT(path, "%s/%.*s", root, (int)(path_name(relative) - relative), relative);
    folder_create(path);
    STRING_FORMAT(path, "%s/%s", root, relative);
    FILE *file = fopen(path, "we");
    CHECK(file && fclose(file) == 0);
}

TEST(the_rocblas_folder_is_found_in_each_layout)
{
    static const struct {
        const char *wanted, *decoy, *chosen;
    } layouts[] = {
        {"Tensile/library/TensileLibrary_gfx1100.dat", "a/lib/library/TensileLibrary_gfx900.dat",
         NULL},
        {"a/lib/library/TensileLibrary_lazy_gfx1100.dat",
         "a/rocblas/library/TensileLibrary_gfx900.dat", NULL},
        {"a/rocblas/library/TensileLibrary_gfx1100.dat",
         "a/lib/rocblas/library/TensileLibrary_gfx900.dat", NULL},
        {"a/lib/rocblas/library/gfx1100/TensileLibrary_lazy_gfx1100.dat",
         "a/lib/rocblas/library/Kernels.so-000-gfx900.hsaco", NULL},
        {"a/lib/rocblas/4.4.1/library/TensileLibrary_lazy_gfx1100.dat",
         "a/lib/rocblas/2.47.0/library/TensileLibrary_gfx900.dat", NULL},
        {"mine/TensileLibrary_lazy_gfx1100.dat", "a/lib/library/TensileLibrary_gfx900.dat", "mine"},
    };
    EACH (layout, layouts, COUNT(layouts)) {
        char root[] = "/tmp/gpuguard-unit-XXXXXX";
        char library[128];
        char chosen[128];
        CHECK(mkdtemp(root) != NULL);
        touch(root, "a/lib/librocblas.so.4.4");
        touch(root, layout->wanted);
        touch(root, layout->decoy);
        STRING_FORMAT(library, "%s/a/lib/librocblas.so.4.4", root);
        STRING_FORMAT(chosen, "%s/%s", root, layout->chosen ? layout->chosen : "");
        KernelStore rocblas = {0};
        rocblas_locate(library, layout->chosen ? chosen : NULL, &rocblas);
        CHECK_TEXT(text_string(&rocblas.targets), "gfx1100");
        kernel_store_free(&rocblas);
        nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
}

static Coverage coverage_of(const KernelStore *rocblas, const char *target)
{
    const Gpu gpu = gpu_of(target);
    return rocblas_coverage(rocblas, &gpu);
}

TEST(rocblas_lacks_a_gpu_only_when_nothing_could_serve_it)
{
    KernelStore rocblas = {0};
    rocblas_add_file(&rocblas, "TensileLibrary_lazy_gfx1030.dat");
    rocblas_add_file(&rocblas, "TensileLibrary_lazy_gfx11-generic.dat");
    rocblas_add_file(&rocblas, "TensileLibrary_lazy_gfx90a-xnack-.dat.zlib");
    CHECK(coverage_of(&rocblas, "gfx90a:xnack-") == COVERAGE_PRESENT);
    CHECK(coverage_of(&rocblas, "gfx1151") == COVERAGE_PRESENT);
    CHECK(coverage_of(&rocblas, "gfx1035") == COVERAGE_FAMILY);
    CHECK(coverage_of(&rocblas, "gfx1201") == COVERAGE_LACKING);
    CHECK(coverage_of(&rocblas, "gfx1300") == COVERAGE_UNKNOWN);
    rocblas_add_file(&rocblas, "TensileLibrary.dat");
    CHECK(coverage_of(&rocblas, "gfx1201") == COVERAGE_UNKNOWN);
    kernel_store_free(&rocblas);
}

TEST(topology_files_must_be_whole)
{
    NodeProperties properties;
    CHECK(topology_parse("x 1\nunique_id 18446744073709551615\n", &properties) &&
          properties.unique_id == UINT64_MAX);
    CHECK(!topology_parse("", &properties));
    CHECK(!topology_parse("gfx_target_version 1100", &properties));
    CHECK(!topology_parse("gfx_target_version\n", &properties));
    CHECK(!topology_parse("gfx_target_version -1\n", &properties));
}
