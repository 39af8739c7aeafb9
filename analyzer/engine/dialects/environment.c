/* Variables, as a shell, a service file or a program lists them. */
#include "analyzer/engine/dialects/dialects.h"
#include "analyzer/engine/dialects/ollama.h"
#include "analyzer/engine/log/variables.h"

static void read_variables(Log *log, const Line *line)
{
    if (!ollama_hands_on(line))
        log_variables(log, line, &log->variables);
}

static const DialectRow rows[] = {
    {"_visible_devices", NULL, read_variables,
     "env=\"map[CUDA_VISIBLE_DEVICES:0,1 HIP_VISIBLE_DEVICES: OLLAMA_DEBUG:INFO]\"",
     "env:{CUDA_VISIBLE_DEVICES:0,1}"},
    {"hsa_override_gfx_version", NULL, read_variables,
     "Environment=\"HSA_OVERRIDE_GFX_VERSION=10.3.0\"", "env:{HSA_OVERRIDE_GFX_VERSION:10.3.0}"},
    {"_ptx_jit", NULL, read_variables, "export CUDA_DISABLE_PTX_JIT=1",
     "env:{CUDA_DISABLE_PTX_JIT:1}"},
};

const Dialect dialect_environment = {.rows = ROWS(rows)};
