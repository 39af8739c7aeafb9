#!/usr/bin/env bats
# Unmodified llama.cpp and ollama on the simulated stack, and on NVIDIA's own libraries.
# shellcheck disable=SC2154 # bats sets stderr

load real

# rescued MESSAGE GPUS FINDING: llama-bench aborts with MESSAGE, and under the shim ends on GPUS.
rescued() {
    prepare_llama
    run -134 env LD_PRELOAD="$PRELOAD" "${LLAMA_BENCH[@]}" -v
    has "$output" "$1"
    guarded "${LLAMA_BENCH[@]}"
    same "$status" 0
    same "$(jq -c 'map(.gpu_info)' <<<"$output")" "[\"$2\",\"$2\"]"
    same "$(findings)" "$3:error:confirmed gpu-hidden:warning:confirmed$([[ $2 ]] || echo ' cpu-fallback:warning:likely')"
}

@test "llama-bench, GTX 1080 Ti + RTX 3090, driver 575: finishes on the 3090" {
    machine driver=575.57.08 "$GTX_1080_TI" "$RTX_3090"
    rescued 'no kernel image is available' 'NVIDIA GeForce RTX 3090' no-code-for-gpu
}

@test "llama-bench, RTX 3090, driver 535: finishes on the CPU" {
    machine driver=535.288.01 "$RTX_3090"
    rescued 'device kernel image is invalid' '' compressed-code-needs-newer-driver
}

@test "llama-bench, A100, driver 570: finishes on the CPU" {
    machine driver=570.133.20 "$A100"
    rescued 'unsupported toolchain' '' ptx-needs-newer-driver
}

@test "llama-bench, RTX 3090, driver 570: is left alone" {
    machine driver=570.133.20 "$RTX_3090"
    prepare_llama
    guarded "${LLAMA_BENCH[@]}"
    same "$status $(jq -r '.[0].gpu_info' <<<"$output")" '0 NVIDIA GeForce RTX 3090'
    lacks "$stderr" gpuguard
    same "$(findings)" ''
}

@test "llama-bench: a user who avoids the old card by number gets the same GPUs" {
    machine driver=580 "$GTX_1080_TI" "$RTX_3090" gpu=sm_89,name=4090
    prepare_llama
    for options in '-sm none -mg 1' '-sm none -mg 2' '-dev CUDA1' '-ts 0/1/1'; do
        read -ra words <<<"$options"
        run -0 env LD_PRELOAD="$PRELOAD" "${LLAMA_BENCH[@]}" "${words[@]}"
        mv sim.log bare.log
        guarded "${LLAMA_BENCH[@]}" "${words[@]}"
        same "$status" 0
        diff bare.log sim.log
        rm sim.log
    done
    LD_PRELOAD=$PRELOAD run -0 gpuguard run --strict -- "${LLAMA_BENCH[@]}" -sm none -mg 1
}

@test "NVIDIA's libcuda reads its variables through getenv, which the shim answers, and no other way" {
    same "$(readelf --dyn-syms -W "$REAL_DRIVER/libcuda.so.1" | grep -oE '(getenv|environ)@' | xargs)" getenv@
}

@test "ollama serve, GTX 1080 Ti + RTX 3090, driver 580: its runner sees only the 3090" {
    machine driver=580.82.09 "$GTX_1080_TI" "$RTX_3090"
    simulated_runtime 13
    serve env LD_PRELOAD="$PRELOAD" "$OLLAMA" serve
    has "$(cat sim.log)" 'ollama cuInit mask=(unset) sees: sm_61 sm_86'
    rm sim.log
    serve env LD_PRELOAD="$SHIM:$PRELOAD" "$OLLAMA" serve
    same "$(grep '^ollama cuInit' sim.log | sed 's/.*sees://' | sort -u)" ' sm_86'
    has "$(grep 'inference compute' <<<"$output")" 'RTX 3090'
    same "$(grep -c '^gpuguard: hid GPU 0 (NVIDIA GeForce GTX 1080 Ti' <<<"$output")" 1
    same "$(find traces -name 'run-*' | wc -l)" 1
    same "$(findings)" 'no-code-for-gpu:error:confirmed gpu-hidden:warning:confirmed jit-compiled:info:likely'
    has "$(gpuguard diagnose)" 'cuda_v13/libggml-cuda.so: PTX 9.0 for sm_75'
}

@test "ollama serve on NVIDIA's own 575 libraries: the CPU fallback gets its reason" {
    LD_LIBRARY_PATH=$REAL_DRIVER serve "$OLLAMA" serve
    has "$(grep 'inference compute' <<<"$output")" 'library=cpu'
    lacks "$output" insufficient
    LD_LIBRARY_PATH=$REAL_DRIVER serve env LD_PRELOAD="$SHIM" "$OLLAMA" serve
    has "$(grep 'inference compute' <<<"$output")" 'library=cpu'
    same "$(findings)" 'driver-too-old-for-runtime:error:confirmed cpu-fallback:warning:likely'
    has "$(gpuguard diagnose)" '575.57.08 (CUDA 12.9); runtime 13.0'
}

delivers_mask() {
    machine driver=595.45.04 "$PASCAL" "$AMPERE"
    link_runtime "$1" "$2"
    guarded ./app
    same "$(grep '^app cuInit' sim.log)" 'app cuInit mask=1 sees: sm_86'
    same "$(events '[.[] | select(.event == "runtime") | .level] | max / 1000 | floor')" "${1%.*}"
}

@test "NVIDIA's cudart 11.8, shared, delivers the mask" { delivers_mask 11.8 shared; }
@test "NVIDIA's cudart 11.8, static inside its cuRAND, delivers the mask" {
    machine driver=595.45.04 "$PASCAL" "$AMPERE"
    library code.so "$MODERN"
    echo 'int curandCreateGenerator(void **, int); int main(void) { void *g; curandCreateGenerator(&g, 100); }' |
        cc -xc - -xnone "$STACKS/cudart11.8/lib/libcurand.so" -Wl,--no-as-needed,-rpath,"$STACKS/cudart11.8/lib" "$PWD/code.so" -o app
    guarded ./app
    same "$(grep '^app cuInit' sim.log)" 'app cuInit mask=1 sees: sm_86'
    same "$(events '[.[] | select(.event == "runtime")] | last | [(.path | test("libcurand")), (.level / 1000 | floor)]')" '[true,11]'
}

@test "NVIDIA's cudart 12.0, shared, delivers the mask" { delivers_mask 12.0 shared; }
@test "NVIDIA's cudart 12.0, static, delivers the mask" { delivers_mask 12.0 static; }
@test "NVIDIA's cudart 12.8, shared, delivers the mask" { delivers_mask 12.8 shared; }
@test "NVIDIA's cudart 12.8, static, delivers the mask" { delivers_mask 12.8 static; }
@test "NVIDIA's cudart 13.2, shared, delivers the mask" { delivers_mask 13.2 shared; }
@test "NVIDIA's cudart 13.2, static, delivers the mask" { delivers_mask 13.2 static; }

@test "NVIDIA's cudart under a wheel's bare name still gives its version" {
    machine driver=595.45.04 "$AMPERE"
    for version in 12.0 12.8 13.2; do
        link_runtime "$version" shared
        cp "$(find "$STACKS/cudart$version" -type f -name 'libcudart.so.*')" "libcudart.so.${version%.*}"
        rm -rf traces
        PRELOAD=$PWD/libcudart.so.${version%.*} guarded ./app
        same "$(events '.[] | select(.event == "runtime") | .version')" "$version"
    done
}

@test "NVIDIA's cudart 13.2 on NVIDIA's 575 driver is too new, shared or static" {
    for linking in shared static; do
        link_runtime 13.2 "$linking"
        LD_LIBRARY_PATH=$REAL_DRIVER guarded ./app
        same "$output" 'cudaGetDeviceCount 35'
        has "$(findings)" driver-too-old-for-runtime:error
    done
}

@test "NVIDIA's cudart 12.8 on NVIDIA's 575 driver ends the same under the shim" {
    link_runtime 12.8 static
    LD_LIBRARY_PATH=$REAL_DRIVER run ./app
    local bare=$output
    LD_LIBRARY_PATH=$REAL_DRIVER guarded ./app
    same "$output" "$bare"
    same "$(events '.[] | select(.event == "probe") | .state')" ran
    lacks "$(findings)" driver-too-old
}
