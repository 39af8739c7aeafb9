#!/usr/bin/env bats
# A GPU that works, or that might, stays visible. All on the simulated driver.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

# stays STEP...: the one GPU, named G, is still there after these steps.
stays() {
    guarded "${PROGRAM:-$HOST}" "$@" init list
    has_line 'gpus: G'
    lacks "$stderr" 'hid GPU'
}

rejected_by_tables() {
    machine driver=580 "gpu=sm_61,name=G${1:+,fault=$1}"
    library code.so "$MODERN"
}

@test "never: control, the same set-up without the doubt is hidden" {
    rejected_by_tables
    guarded "$HOST" open=./code.so init list
    has_line 'gpus:'
}

@test "never: PTX on a newer GPU" {
    machine driver=580 gpu=sm_120,name=G
    library code.so cuda12.4-sm52+ptx52-default.fatbin
    stays open=./code.so
    same "$stderr" ''
}

@test "never: a later minor version" {
    machine driver=580 gpu=sm_89,name=G
    library code.so "$MODERN"
    stays open=./code.so
    same "$stderr$(findings)" ''
}

@test "never: an unknown entry kind, compression or container" {
    machine driver=580 gpu=sm_61,name=G
    for patch in '16 \x80' '57 \x10' '0 \x01\x5a\xe5\x1e' '4 \x02' '15 \x01'; do
        cp "$CUDA/cuda13.0-sm90-none.fatbin" odd.fatbin
        poke odd.fatbin "${patch% *}" "${patch#* }"
        library code.so "$MODERN" odd.fatbin
        stays open=./code.so
        same "$(findings)" compatibility-unknown:info:possible
    done
}

@test "never: a GPU that is newer than the tables" {
    machine driver=700 cuda=14.0 gpu=sm_140,name=G
    library code.so cuda13.0-sm90-none.fatbin
    stays open=./code.so
}

@test "never: no code mapped, or only a vendor's, or only empty containers" {
    rejected_by_tables
    library libcudnn_ops.so.9 "$MODERN"
    library empty.so empty/link-none.fatbin
    stays
    stays open=./empty.so
    stays open=./libcudnn_ops.so.9
    same "$(probes)" 0
    same "$(findings)" partial-code-for-gpu:warning:possible
}

@test "a vendor's large library is read whole only when a GPU has no code in it" {
    machine driver=580 "$AMPERE" "$PASCAL"
    large() { ASSEMBLY=$'.section .rodata\n.zero 9000000' library libcudnn_ops.so.9 "$@" && rm -rf traces; }
    containers() { events '[.[] | select(.event == "library" and (.path | contains("cudnn"))) | [.sets[].containers] | add]'; }
    large "$MODERN" "$MODERN"
    guarded "$HOST" open=./libcudnn_ops.so.9 init
    same "$(containers) $(findings)" '[null,2] partial-code-for-gpu:warning:possible'
    rm -r traces
    guarded "$HOST" init open=./libcudnn_ops.so.9 load
    same "$(containers)" '[null,2]'
    large "$MODERN" cuda12.8-sm61+sm86-none.fatbin
    guarded "$HOST" open=./libcudnn_ops.so.9 init
    same "$(containers) $(findings)" '[null] '
    GPUGUARD_LOG=info guarded "$HOST" open=./libcudnn_ops.so.9 init
    has "$stderr" 'libcudnn_ops.so.9: cubin for'
}

@test "never: one of two libraries fits" {
    machine driver=580 gpu=sm_86,name=G
    library code.so "$MODERN"
    library extension.so cuda12.0-sm90a-none.fatbin
    stays open=./code.so open=./extension.so
    same "$stderr" ''
    same "$(findings)" partial-code-for-gpu:warning:possible
    guarded "$HOST" open=./code.so open=./extension.so init load
    same "$(findings)" partial-code-for-gpu:error:confirmed
}

@test "never: a driver that accepts what the tables reject" {
    rejected_by_tables accepts
    stays open=./code.so
    same "$stderr" ''
    same "$(findings)" compatibility-unknown:info:likely
}

@test "never: a busy or full GPU, and that answer is not cached" {
    for fault in busy full; do
        rejected_by_tables "$fault"
        rm -f sim.log
        stays open=./code.so
        stays open=./code.so
        same "$(probes)" 2
        same "$(findings)" no-code-for-gpu:error:likely
    done
}

@test "never: a probe that hangs" {
    rejected_by_tables hang
    cp "$SHIM" .
    SHIM=$PWD/libgpuguard.so GPUGUARD_PROBE_TIMEOUT_MS=1000 stays open=./code.so
    has "$(gpuguard diagnose)" 'it did not answer in time'
    run ! pgrep -f "ld-.* $PWD/libgpuguard.so"
}

@test "never: a probe that crashes" {
    rejected_by_tables crash
    stays open=./code.so
    has "$(gpuguard diagnose)" 'ended without an answer'
}

@test "never: a probe that cannot start" {
    rejected_by_tables
    cp "$SHIM" .
    SHIM=$PWD/libgpuguard.so stays 'shell=rm libgpuguard.so' open=./code.so
    same "$(probes)" 0
    has "$(gpuguard diagnose)" 'it could not start'
}

@test "never: a library that was replaced while mapped" {
    machine driver=580 gpu=sm_61,name=G
    library code.so cuda12.8-sm61+sm86-none.fatbin
    library new.so "$MODERN"
    stays open=./code.so 'shell=mv new.so code.so'
}

@test "never: under MIG or MPS, where the variable to set is named" {
    library code.so "$MODERN"
    for fault in mig mps; do
        machine driver=580 "$PASCAL" "$AMPERE,fault=$fault"
        guarded "$HOST" open=./code.so init list
        has_line 'gpus: 1080Ti 3090'
        has "$stderr" 'MIG or MPS is in use; to hide it, set CUDA_VISIBLE_DEVICES=1.'
    done
}

@test "never: in Python, where the variable to set is named" {
    machine driver=580 "$PASCAL" "$AMPERE"
    library code.so "$MODERN"
    guarded python3 -c '
import ctypes
ctypes.CDLL("./code.so")
cuda, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
print(cuda.cuInit(0), cuda.cuDeviceGetCount(ctypes.byref(count)), count.value)'
    same "$output" '0 0 2'
    has "$stderr" 'will probably not work: code.so has no code for this GPU'
    has "$stderr" 'to hide it, set CUDA_VISIBLE_DEVICES=1.'
    same "$(findings)" no-code-for-gpu:error:likely
    has "$(gpuguard diagnose)" 'set CUDA_VISIBLE_DEVICES=1'
}

@test "never: in a program that embeds an interpreter" {
    rejected_by_tables
    for name in libjvm.so libjulia.so.1 libpython3.12.so.1.0; do
        library "$name"
        stays "open=./$name" open=./code.so
    done
}
