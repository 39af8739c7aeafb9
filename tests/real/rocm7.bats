#!/usr/bin/env bats
# Debian's HIP 7, rocBLAS and HIP build of llama.cpp, on the simulated kernel driver.
# shellcheck disable=SC2154 # bats sets stderr

load real
load debian

bare() {
    run --separate-stderr env LD_PRELOAD="$PRELOAD" "$@"
}

@test "HIP 7, bare: an iGPU without code crashes a gfx1100 program in either order, until it is masked" {
    hip7_program gfx1100.hipfb
    machine "$IGPU" "$RX_7900"
    bare "${DEBIAN_APP[@]}"
    same "$status" 139
    bare ROCR_VISIBLE_DEVICES=1 "${DEBIAN_APP[@]}"
    same "$status $output" '0 finished on 0000:02:00.0'
    machine "$RX_7900" "$IGPU"
    bare "${DEBIAN_APP[@]}"
    same "$status" 139
    bare ROCR_VISIBLE_DEVICES=0 "${DEBIAN_APP[@]}"
    same "$status $output" '0 finished on 0000:01:00.0'
}

@test "HIP 7, bare: hipModuleLoadData gives 200 on the GPU that a bundle lacks, and on no other" {
    SOURCE=$ROOT/tests/programs/hip_module.c hip7_program gfx1100.hipfb
    machine "$IGPU" "$RX_7900"
    bare "${DEBIAN_APP[@]}"
    same "$status ${lines[*]}" '0 GPU 0: 200 GPU 1: 0'
}

@test "rocBLAS, bare: it starts on a GPU that it has kernels for, and aborts on another" {
    rocblas_program
    machine "$IGPU" "$RX_7900"
    bare "${DEBIAN_APP[@]}"
    same "$status" 134
    has "$stderr" 'for GPU arch : gfx1036'
    bare ROCR_VISIBLE_DEVICES=1 "${DEBIAN_APP[@]}"
    same "$status $output" '0 finished on 0000:02:00.0'
}

@test "llama.cpp on HIP, bare: an iGPU without code aborts it, until it is masked" {
    prepare_debian_llama
    machine "$IGPU" "$RX_7900"
    bare "${DEBIAN_BENCH[@]}"
    same "$status" 134
    has "$stderr" 'ROCm error'
    bare ROCR_VISIBLE_DEVICES=1 "${DEBIAN_BENCH[@]}"
    same "$status $(jq -r '.[0] | "\(.backends) \(.gpu_info)"' <<<"$output")" '0 ROCm AMD Radeon RX 7900 XTX'
}

@test "HIP 7: the iGPU is hidden at once from a program that declares its code" {
    hip7_program gfx1100.hipfb
    machine "$IGPU" "$RX_7900"
    guarded "${DEBIAN_APP[@]}"
    same "$status $output" '0 finished on 0000:02:00.0'
    has "$(gpuguard diagnose)" 'the driver refused this code with error 200'
    HIP_VISIBLE_DEVICES=1,0 guarded "${DEBIAN_APP[@]}"
    same "$status $output" '0 finished on 0000:02:00.0'
}

# heals STATUS CAUSE: ./app fails in that way, and finishes on the RX 7900 the next time.
heals() {
    unset GPUGUARD_CODE
    machine "$IGPU" "$RX_7900"
    guarded "${DEBIAN_APP[@]}"
    same "$status $(findings | cut -d: -f1,2)" "$1 $2:error"
    has "$(findings)" crash-in-gpu-call
    guarded "${DEBIAN_APP[@]}"
    same "$status $output" '0 finished on 0000:02:00.0'
}

@test "HIP 7: an unknown program crashes once, and then starts" {
    hip7_program gfx1100.hipfb
    heals 139 no-code-for-gpu
}

@test "rocBLAS: its abort is seen although it resets the handler, and the next start is cured" {
    rocblas_program
    heals 134 rocblas-lacks-gpu
}

@test "llama.cpp on HIP: cured with a plain preload" {
    prepare_debian_llama
    machine "$IGPU" "$RX_7900"
    guarded "${DEBIAN_BENCH[@]}"
    same "$status $(jq -r '.[0].gpu_info' <<<"$output")" '0 AMD Radeon RX 7900 XTX'
    has "$stderr" 'hid GPU 0'
}
