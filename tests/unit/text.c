#include "core/program.h"
#include "core/programs/profile.h"
#include "tests/unit/unit.h"

static void check_escape(void (*add)(Text *, const char *), const char *input, const char *expected)
{
    Text text = {0};
    add(&text, input);
    CHECK_TEXT(text_string(&text), expected);
    text_free(&text);
}

TEST(outside_text_stays_text)
{
    check_escape(text_add_json, "a\"\\\n\xC3\xA9", "\"a\\\"\\\\\\u000a\xC3\xA9\"");
    check_escape(text_add_json, "\xFF\xC0\x80\xED\xA0\x80",
                 "\"\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\"");
    check_escape(text_add_printable, "\033[2J\xC2\x9B\xC3\xA9\n",
                 "\\x1b[2J\\xc2\\x9b\xC3\xA9\\x0a");
    check_escape(text_add_shell_word, "A=0,1", "A=0,1");
    check_escape(text_add_shell_word, "it's $x", "'it'\\''s $x'");
}

TEST(libraries_are_told_apart_by_name)
{
    CHECK(library_is_vendors("libcublasLt-3f2a1b.so.12"));
    CHECK(library_is_vendors("librocblas.so.4"));
    CHECK(!library_is_vendors("libggml-cuda.so"));
    CHECK(!library_is_vendors("libcudf.so"));
    CHECK(!library_is_vendors("librocksdb.so.7"));
    CHECK(library_is_interpreter("python3.12") && library_is_interpreter("libjvm.so"));
    CHECK(!library_is_interpreter("Renderer") && !library_is_interpreter("bundle"));
}

TEST(only_gpu_settings_are_traced)
{
    CHECK(variable_is_gpu_setting("CUDA_VISIBLE_DEVICES=0"));
    CHECK(variable_is_gpu_setting("HSA_OVERRIDE_GFX_VERSION_2=10.3.0"));
    CHECK(!variable_is_gpu_setting("NVIDIA_API_KEY=secret"));
    CHECK(!variable_is_gpu_setting("HSA_OVERRIDE_GFX_VERSION_2\"=x"));
}
