/* The tools of whisper.cpp, which take GPU 0 unless told otherwise. */
#include "core/programs/profile.h"

/* "@FILE" stands for the arguments in that file. */
static Stance stance(const Invocation *invocation)
{
    const char *first = invocation->arguments[0];
    const bool numbers = invocation_option(invocation, "-dev --device") ||
                         invocation_variable(invocation, "WHISPER_ARG_DEVICE") ||
                         invocation_variable(invocation, "PARAKEET_ARG_DEVICE") ||
                         (first && *first == '@');
    return numbers ? STANCE_NUMBERS : STANCE_NEEDS;
}

const Profile whisper_cpp_profile = {
    .name = "whisper.cpp",
    .executables = "whisper-cli whisper-server whisper-bench whisper-stream whisper-command "
                   "whisper-lsp whisper-talk-llama whisper-vad-speech-segments whisper-cpp "
                   "parakeet-cli",
    .stance = stance,
    .backend_places = "libggml-* ../lib/libggml-*",
};
