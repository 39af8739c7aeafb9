#!/usr/bin/env bats
# scripts/check-layers, on a small tree that each test spoils in one way.

load ../common

put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# The engine uses the pure one of two functions in one file of core.
small_tree() {
    put core/text.h 'unsigned long length(const char *text);' 'int who(void);'
    put core/text.c '#include <string.h>' '#include <unistd.h>' \
        'unsigned long length(const char *text) { return strlen(text); }' 'int who(void) { return getpid(); }'
    put core/machine.h "#define APIS(X) \\" "    X(CUDA, cuda) \\" '    X(VULKAN, vulkan)'
    put guard/plan.h '#include "core/text.h"'
    put shim/hooks.h '#include "guard/plan.h"'
    put shim/signal/handler.c '#include "core/text.h"' 'int handle(void) { return who(); }'
    put sim/description.h '#include "core/text.h"'
    put analyzer/base/support.h '#include "sim/description.h"'
    put analyzer/engine/rule.c '#include "core/text.h"' 'unsigned long rule(const char *text) { return length(text); }'
}

check_layers() {
    local source
    for source in core/*.c shim/signal/*.c analyzer/engine/*.c; do
        cc -c -iquote . -ffunction-sections "$source" -o "${source%.c}.o"
    done
    "$ROOT/scripts/check-layers" . .
}

@test "layers: an include of a higher or a foreign layer fails" {
    small_tree
    run -0 check_layers
    for pair in core:guard/plan.h guard:shim/hooks.h analyzer/base:shim/hooks.h analyzer/base:sim/cuda/driver.h \
        analyzer/engine:analyzer/render/format.h sim:guard/plan.h core:core/../guard/plan.h; do
        put "${pair%:*}/extra.h" "#include \"${pair#*:}\""
        run -1 check_layers
        has "$output" "${pair%:*}/extra.h must not include ${pair#*:}"
        rm "${pair%:*}/extra.h"
    done
}

@test "layers: a folder and its child that include each other fail" {
    small_tree
    put core/cuda/tables.h '#include "core/text.h"'
    run -0 check_layers
    put core/judge.h '#include "core/cuda/tables.h"'
    run -1 check_layers
    has "$output" 'in a circle'
    has_line '  core/cuda'
}

@test "layers: only an API's own folders branch on it, and only a finding or a dialect names it" {
    small_tree
    put analyzer/engine/vulkan/gpus.h 'if (api == API_VULKAN)'
    put analyzer/engine/findings/driver/one.h '#include "core/cuda/tables.h"' 'stacks[API_CUDA]; api == API_COUNT'
    run -0 check_layers
    for file in core/extra.h guard/extra.h shim/extra.h analyzer/gate/extra.h analyzer/engine/findings/driver/extra.h; do
        for code in 'api == API_CUDA' $'api !=\n    API_VULKAN' 'API_CUDA == api' 'case API_VULKAN:' 'amd ? API_VULKAN : other'; do
            put "$file" "$code"
            run -1 check_layers
            same "$output" "$file branches on an API; ask its descriptor"
        done
        rm "$file"
    done
    for code in 'stacks[API_CUDA]' '#include "core/cuda/tables.h"'; do
        put analyzer/gate/extra.h "$code"
        run -1 check_layers
        same "$output" 'analyzer/gate/extra.h names an API; ask its descriptor'
    done
}

@test "layers: a system call fails, be it the engine's own or a helper's" {
    small_tree
    put analyzer/engine/more.c '#include "core/text.h"' 'int more(void) { return who(); }'
    run -1 check_layers
    same "$output" 'the engine reaches getpid, which is not known to be pure'
    put analyzer/engine/more.c '#include <stdio.h>' 'void *more(void) { return fopen("file", "r"); }'
    run -1 check_layers
    has "$output" 'reaches fopen'
    put analyzer/engine/more.c '#ifdef __aarch64__' '#define ENTER "svc 0"' '#else' '#define ENTER "syscall"' '#endif' \
        'void more(void) { __asm__(ENTER); }'
    run -1 check_layers
    has "$output" 'a system call in <more>'
}

@test "layers: a call that is unsafe in a signal handler fails, be it the handler's own or a helper's" {
    small_tree
    put core/more.c '#include <stdlib.h>' 'void *more(void) { return malloc(1); }'
    run -0 check_layers
    put shim/signal/more.c '#include <stdio.h>' 'void *more(void);' 'int say(void) { return printf("%p", more()); }'
    run -1 check_layers
    has_line 'a signal handler reaches malloc, which is not known to be safe there'
    has "$output" 'reaches printf'
}
