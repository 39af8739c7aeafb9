#!/usr/bin/env bats
# What is hidden on the simulated driver, and how.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

mixed() {
    machine driver=580.65.06 "${@:-$PASCAL;$AMPERE}"
    library code.so "$MODERN"
}

@test "a hidden GPU gets one line: which, why, what moved, and the command for details" {
    mixed
    guarded "$HOST" open=./code.so init list
    same "$stderr" "gpuguard: hid GPU 0 (1080Ti, compute 6.1, 11 GiB): code.so has no code for this GPU; GPU 1 (3090, compute 8.6, 24 GiB) is now GPU 0. Details: gpuguard diagnose $(echo "$GPUGUARD_DIR"/run-*)"
    same "$(findings)" 'no-code-for-gpu:error:confirmed gpu-hidden:warning:confirmed'
    GPUGUARD_LOG=quiet guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090'
    same "$stderr" ''
}

@test "zstd code hides the last GPU on driver 535, and LZ4 code from the same toolkit does not" {
    machine driver=535.288.01 "$AMPERE"
    library zstd.so cuda12.8-sm61+sm86-zstd.fatbin
    library lz4.so cuda12.8-sm61+sm86-lz4.fatbin
    guarded "$HOST" open=./zstd.so init init list
    same "$output" $'init 100\ninit 100\ngpus:'
    same "$(wc -l <<<"$stderr")" 1
    same "$(findings)" 'compressed-code-needs-newer-driver:error:confirmed gpu-hidden:warning:confirmed cpu-fallback:warning:likely'
    guarded "$HOST" open=./lz4.so init load
    has_line 'load: 0'
    same "$(findings)" ''
}

@test "PTX that is too new hides only the GPU that needs it" {
    machine driver=570.26 gpu=sm_80,name=A100 gpu=sm_120,name=5090
    library code.so cuda12.9-sm120a+ptx80-zstd.fatbin
    guarded "$HOST" open=./code.so init list
    has_line 'gpus: 5090'
    same "$(findings)" 'ptx-needs-newer-driver:error:confirmed gpu-hidden:warning:confirmed'
}

@test "the last GPU fills the hole" {
    mixed "$PASCAL;$AMPERE;$ADA"
    guarded "$HOST" open=./code.so init list
    has_line 'gpus: 4090 3090'
}

@test "the user's list is narrowed in their spelling, and then put back" {
    mixed "$PASCAL,uuid=GPU-aa00;$AMPERE,uuid=GPU-bb00;$ADA,uuid=GPU-cc000000-0000-0000-0000-000000000000"
    CUDA_VISIBLE_DEVICES=GPU-a,GPU-cc guarded "$HOST" open=./code.so init list env=CUDA_VISIBLE_DEVICES
    has_line 'gpus: 4090'
    has_line 'CUDA_VISIBLE_DEVICES=GPU-a,GPU-cc'
    has "$(cat sim.log)" 'host cuInit mask=GPU-cc '
    CUDA_VISIBLE_DEVICES=0,2,-1,1 guarded "$HOST" open=./code.so init list
    has_line 'gpus: 4090'
    CUDA_VISIBLE_DEVICES=0,2,GPU-b guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090 4090'
    CUDA_VISIBLE_DEVICES='' guarded "$HOST" open=./code.so init list
    has_line 'gpus:'
    same "$stderr" ''
}

@test "indices are the driver's own, not the PCI order" {
    mixed "$AMPERE,bus=9;$PASCAL,bus=1"
    guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090'
    CUDA_DEVICE_ORDER=PCI_BUS_ID guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090'
    same "$(grep -o 'host cuInit mask=.' sim.log | xargs)" 'host cuInit mask=0 host cuInit mask=1'
}

@test "a child judges its own code" {
    mixed
    library old.so cuda12.8-sm61+sm86-none.fatbin
    guarded "$HOST" open=./code.so init env=CUDA_VISIBLE_DEVICES "shell=$HOST open=./old.so init list"
    has_line 'CUDA_VISIBLE_DEVICES=(unset)'
    has_line 'gpus: 1080Ti 3090'
}

@test "the link step's empty container does not save a GPU" {
    machine driver=580 gpu=sm_75,name=T4 gpu=sm_90,name=H100
    for packing in none zstd lz4; do
        library "$packing.so" cuda13.0-sm90-none.fatbin "empty/link-$packing.fatbin"
        guarded "$HOST" "open=./$packing.so" init list
        has_line 'gpus: H100'
    done
}

@test "a vendor's library that has code for the GPU does not save it" {
    mixed
    library libcublas-0a1b2c.so.12 cuda12.8-sm61+sm86-none.fatbin
    guarded "$HOST" open=./libcublas-0a1b2c.so.12 open=./code.so init list
    has_line 'gpus: 3090'
}

@test "the probe makes a context only on the rejected GPU, and loads one container of each set" {
    mixed
    library code.so "$MODERN" "$MODERN" cuda13.0-ptx75-zstd.fatbin "$MODERN"
    guarded "$HOST" open=./code.so init
    same "$(grep '^libgpuguard.so' sim.log | grep -v cuInit | cut -d' ' -f2- | sort | uniq -c | xargs)" '2 context on sm_61 2 load on sm_61: 209'
}

@test "the probe runs once, and again when the code, the driver or the machine changes" {
    mixed
    guarded "$HOST" open=./code.so init
    guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090'
    same "$(probes)" 1
    library code.so cuda13.0-ptx75-zstd.fatbin
    guarded "$HOST" open=./code.so init
    same "$(probes)" 2
    mkdir lib && cp "$BUILD/sim/libcuda.so.1" lib/
    LD_LIBRARY_PATH=$PWD/lib guarded "$HOST" open=./code.so init
    same "$(probes)" 3
    machine driver=580.65.06 "$PASCAL,fault=accepts" "$AMPERE"
    guarded "$HOST" open=./code.so init list
    has_line 'gpus: 1080Ti 3090'
}

@test "a healthy machine pays for one probe, whatever lists follow" {
    mixed "$AMPERE,uuid=GPU-01234567-89ab-cdef-0123-456789abcdef;$ADA"
    guarded "$HOST" open=./code.so init
    for list in 0 1,0 GPU-01234567-89ab-cdef-0123-456789abcdef; do
        CUDA_VISIBLE_DEVICES=$list guarded "$HOST" open=./code.so init
    done
    same "$(probes)" 1
    lacks "$(cat sim.log)" context
}

@test "observe changes nothing and starts no probe, and off does nothing at all" {
    mixed
    GPUGUARD_MODE=off guarded "$HOST" open=./code.so init load
    has_line 'load: 209 0'
    [[ ! -e traces ]]
    GPUGUARD_MODE=observe guarded "$HOST" open=./code.so init load
    has_line 'load: 209 0'
    same "$(probes)" 0
    same "$(findings)" no-code-for-gpu:error:confirmed
}

@test "a mistyped mode hides nothing, and says so" {
    mixed
    GPUGUARD_MODE=of guarded "$HOST" open=./code.so init list
    has_line 'gpus: 1080Ti 3090'
    has "$stderr" 'GPUGUARD_MODE must be guard, observe or off'
}

@test "the guard works when no trace can be written" {
    mixed
    touch file
    GPUGUARD_DIR=$PWD/file/traces TMPDIR=$PWD/file guarded "$HOST" open=./code.so init list load
    has_line 'gpus: 3090'
    same "$status" 0
    has "$stderr" 'set GPUGUARD_DIR to a writable folder'
}

@test "the shim works when it is copied alone" {
    mixed
    cp "$SHIM" .
    LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$PWD SHIM=libgpuguard.so guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090'
}

# under PARENT SCRIPT: runs the script's commands as children of an executable of that name.
under() {
    cp /bin/bash "$1"
    guarded "./$1" -c "ask() { CUDA_VISIBLE_DEVICES=\$1 $HOST open=./\${2:-code.so} init list; }
        listing() { $HOST open=./code.so init list; }; $2; true"
    output=$(grep gpus: <<<"$output" | xargs)
}

@test "ollama: an ordinal from the listing gets the GPU that was listed" {
    mixed "$PASCAL;$AMPERE;$ADA"
    under ollama 'listing; ask 0; ask 1; ask 0,1; ask 1,0; ask 2'
    same "$output" 'gpus: 4090 3090 gpus: 4090 gpus: 3090 gpus: 4090 3090 gpus: 3090 4090 gpus: 4090'
}

@test "ollama: the same through the user's own list, and with no trace folder" {
    mixed "$PASCAL,uuid=GPU-aa00;$AMPERE,uuid=GPU-bb00;$ADA,uuid=GPU-cc00"
    GPUGUARD_DIR=/dev/null/none under ollama 'ask GPU-a,GPU-b; ask GPU-a'
    same "$output" 'gpus: 3090 gpus: 3090'
}

@test "ollama: a GPU that is in the list already is not given twice" {
    mixed "$PASCAL;$AMPERE;$ADA"
    under ollama 'listing; ask 0,2'
    same "$output" 'gpus: 4090 3090 gpus: 4090'
}

@test "ollama: nothing else is redirected" {
    mixed
    library other.so cuda13.0-ptx75-zstd.fatbin
    library old.so cuda12.8-sm61+sm86-none.fatbin
    under ollama 'listing; ask 0 other.so; ask 0 old.so'
    same "$output" 'gpus: 3090 gpus: gpus: 1080Ti'
    under ollama 'ask 0'
    same "$output" 'gpus:'
    under vllm 'listing; ask 0'
    same "$output" 'gpus: 3090 gpus:'
}

@test "ollama: no GPU moves when later children could not learn of it" {
    mixed
    touch file
    GPUGUARD_DIR=/dev/null/none TMPDIR=$PWD/file under ollama 'listing; ask 1'
    same "$output" 'gpus: 1080Ti 3090 gpus: 3090'
}

@test "ollama: a backend that cannot use a GPU is no error beside one that can" {
    mixed
    library cuda_v13/libggml-cuda.so "$MODERN"
    library cuda_v12/libggml-cuda.so cuda12.8-sm61+sm86-none.fatbin
    under ollama 'ask 0,1 cuda_v13/libggml-cuda.so; ask 0,1 cuda_v12/libggml-cuda.so'
    same "$(findings)" 'no-code-for-gpu:info:confirmed gpu-hidden:info:confirmed'
    run -0 gpuguard diagnose
    has "$output" 'hidden (cuda_v13/libggml-cuda.so), native (cuda_v12/libggml-cuda.so)'
}

@test "ollama: 0.17 says nothing of the last GPU where another backend folder may serve it" {
    mixed "$PASCAL"
    library lib/cuda_v13/libggml-cuda.so "$MODERN"
    under ollama 'ask 0 lib/cuda_v13/libggml-cuda.so'
    has "$stderr" 'no GPU is left'
    library lib/cuda_v12/libggml-cuda.so cuda12.8-sm61+sm86-none.fatbin
    under ollama 'ask 0 lib/cuda_v13/libggml-cuda.so'
    has "$stderr" 'hid GPU 0'
    lacks "$stderr" 'no GPU is left'
}

@test "ollama: ordinals are redirected under Nix's .ollama-wrapped too" {
    mixed
    under .ollama-wrapped 'listing; ask 0'
    same "$output" 'gpus: 3090 gpus: 3090'
}
