# Shared by the suites that run unmodified programs from conda-forge. scripts/test installs them.
# shellcheck disable=SC2034,SC2154 # the suites use these names, and common.bash sets the others

load ../common

GTX_1080_TI='gpu=sm_61,name=NVIDIA GeForce GTX 1080 Ti,mib=11264'
RTX_3090='gpu=sm_86,name=NVIDIA GeForce RTX 3090,mib=24576'
A100='gpu=sm_80,name=NVIDIA A100-SXM4-40GB,mib=40960'
REAL_DRIVER=$STACKS/driver575/cuda-compat
LLAMA_BENCH=("$STACKS/llama/bin/llama-bench" -m model.gguf -p 8 -n 2 -r 1 -t 1 -o json)
OLLAMA=$STACKS/ollama/bin/ollama

# Preloaded, because a program's RPATH comes before LD_LIBRARY_PATH.
simulated_runtime() {
    PRELOAD=$BUILD/sim/libcudart.so.$1:$BUILD/sim/libcublas.so.$1
}

prepare_llama() {
    unset GPUGUARD_CODE
    python3 "$ROOT/tests/tools/tiny_model.py" model.gguf
    simulated_runtime 12
    export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$STACKS/gnu/lib GGML_NO_BACKTRACE=1
}

# serve COMMAND...: runs an ollama server on a loopback port until it has listed its devices, and
# leaves its log in $output.
serve() {
    local port pid
    unset GPUGUARD_CODE
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    OLLAMA_HOST=127.0.0.1:$port OLLAMA_NO_CLOUD=1 LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$STACKS/gnu/lib \
        "$@" >>serve.log 2>&1 3>&- &
    pid=$!
    for _ in $(seq 600); do
        if grep -q 'inference compute' serve.log || ! kill -0 "$pid"; then break; fi
        sleep 0.1
    done
    kill "$pid"
    wait "$pid" || true
    output=$(cat serve.log)
    rm serve.log
}

HIP_6=$STACKS/hip6.3/lib/libamdhip64.so.6
HIP_5=/usr/lib/x86_64-linux-gnu/libamdhip64.so.5
IGPU='gpu=gfx1036,name=AMD Radeon Graphics,mib=2048,uuid='
RX_7900='gpu=gfx1100,name=AMD Radeon RX 7900 XTX,mib=24576'

# hip_program RUNTIME FIXTURE [LIBRARY...]: builds ./app, to run on the simulated kernel driver.
hip_program() {
    cc -DCODE="\"$HIP/$2\"" "${SOURCE:-$ROOT/examples/spread_hip.c}" "$1" -Wl,--no-as-needed "${@:3}" \
        -Wl,-rpath,"${1%/*}",--allow-shlib-undefined -pthread -o app
    PRELOAD=$KERNEL
}

# link_runtime VERSION shared|static: builds ./app on NVIDIA's own cudart.
link_runtime() {
    local pattern='libcudart.so.*.*.*' runtime
    [[ $2 == shared ]] || pattern=libcudart_static.a
    runtime=$(find "$STACKS/cudart$1" -type f -name "$pattern")
    library code.so "$MODERN"
    cc "$ROOT/tests/programs/runtime_host.c" "$runtime" -Wl,--no-as-needed "$PWD/code.so" -Wl,-rpath,"${runtime%/*}" -ldl -lrt -pthread -o app
}
