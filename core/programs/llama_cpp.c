/* The tools of llama.cpp, which spread a model over every GPU that they see, unless told otherwise.
 * Its RPC server is not among them: remote clients know its GPUs by number. */
#include "core/programs/profile.h"

#include <ctype.h>

enum { SETTINGS_MAX = 1 << 20 };

/* An option, as an argument, a variable and a key of a settings file. */
typedef struct {
    char options[48], variable[24], keys[40];
    bool as_list; /* it goes by position only when its value is a list */
} Option;

static const Option by_number[] = {
    {"--list-devices", "", "", false},
    {"-dev --device", "LLAMA_ARG_DEVICE", "dev device", false},
    {"-mg --main-gpu", "LLAMA_ARG_MAIN_GPU", "mg main-gpu", false},
    {"-ts --tensor-split", "LLAMA_ARG_TENSOR_SPLIT", "ts tensor-split", false},
    {"-devd --device-draft --spec-draft-device", "", "devd device-draft spec-draft-device", false},
    {"-mmdev --mmproj-device", "MTMD_BACKEND_DEVICE", "mmdev mmproj-device", false},
    {"-fitt --fit-target", "LLAMA_ARG_FIT_TARGET", "fitt fit-target", true},
    {"", "GGML_CUDA_DEVICES", "", false},
};

static bool value_counts(const Option *option, const char *value, size_t length)
{
    return !option->as_list || memchr(value, ',', length) || memchr(value, '/', length);
}

/* As in -ot exps=CUDA1, whose usual exps=CPU names none. */
static bool names_device(const char *text)
{
    static const char stems[][8] = {"CUDA", "ROCm"};
    EACH (stem, stems, COUNT(stems))
        for (const char *at = text; (at = strstr(at, *stem));)
            if (isdigit((unsigned char)*(at += strlen(*stem))))
                return true;
    return false;
}

static bool line_numbers(const char *line)
{
    const size_t key = strcspn(line, " \t=\r\n");
    EACH (option, by_number, COUNT(by_number))
        if ((words_have(option->keys, line, key) || words_have(option->variable, line, key)) &&
            value_counts(option, line, strcspn(line, "\r\n")))
            return true;
    return false;
}

static bool settings_number(const Text *settings)
{
    for (const char *line = string_past_mark(text_string(settings));
         *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n"))
        if (line_numbers(line))
            return true;
    return names_device(text_string(settings));
}

/* A preset that cannot be read could say anything. */
static bool preset_numbers(const Invocation *invocation)
{
    char *const *option = invocation_option(invocation, "--models-preset");
    const char *path = option ? invocation_value(option)
                              : invocation_variable(invocation, "LLAMA_ARG_MODELS_PRESET");
    Text preset = {0};
    const bool numbers =
        path && (!invocation->read(path, SETTINGS_MAX, &preset) || settings_number(&preset));
    text_free(&preset);
    return numbers;
}

static bool configuration_numbers(const Invocation *invocation, const char *base, const char *more)
{
    Text path = {0};
    Text settings = {0};
    text_add(&path, "%s%s/llama.cpp/config.ini", base ? base : "", more);
    const bool numbers = base && invocation->read(text_string(&path), SETTINGS_MAX, &settings) &&
                         settings_number(&settings);
    text_free(&path);
    text_free(&settings);
    return numbers;
}

static bool files_number(const Invocation *invocation)
{
    const char *own = invocation_variable(invocation, "XDG_CONFIG_HOME");
    return preset_numbers(invocation) || configuration_numbers(invocation, "/etc", "") ||
           configuration_numbers(invocation, own ? own : invocation_variable(invocation, "HOME"),
                                 own ? "" : "/.config");
}

static bool words_number(const Invocation *invocation)
{
    EACH (option, by_number, COUNT(by_number)) {
        char *const *given = invocation_option(invocation, option->options);
        const char *value =
            given ? invocation_value(given) : invocation_variable(invocation, option->variable);
        if (value && value_counts(option, value, strlen(value)))
            return true;
    }
    for (char *const *argument = invocation->arguments; *argument; argument++)
        if (names_device(*argument))
            return true;
    for (char *const *variable = invocation->variables; variable && *variable; variable++)
        if (string_starts(*variable, "LLAMA_ARG_") && names_device(*variable))
            return true;
    return false;
}

static Stance stance(const Invocation *invocation)
{
    return words_number(invocation) || files_number(invocation) ? STANCE_NUMBERS : STANCE_NEEDS;
}

const Profile llama_cpp_profile = {
    .name = "llama.cpp",
    .executables =
        "llama llama-server llama-cli llama-bench llama-completion llama-batched "
        "llama-batched-bench llama-cvector-generator llama-debug llama-diffusion-cli "
        "llama-embedding llama-eval-callback llama-export-lora llama-finetune llama-fit-params "
        "llama-idle llama-imatrix llama-lookahead llama-lookup llama-lookup-create "
        "llama-lookup-stats llama-mtmd-cli llama-parallel llama-passkey llama-perplexity "
        "llama-results llama-retrieval llama-save-load-state llama-simple llama-simple-chat "
        "llama-speculative llama-speculative-simple llama-tts llama-run llama-infill llama-gritlm "
        "llama-llava-cli llama-minicpmv-cli llama-qwen2vl-cli llama-gemma3-cli llama-cpp-main "
        "llama-cpp-server",
    .stance = stance,
    .backends = "libggml-cuda libggml-hip libggml-vulkan libggml-sycl libggml-opencl",
    .backend_places = "libggml-* ../lib/libggml-*",
    .own_libraries = "libggml libggml-base",
};
