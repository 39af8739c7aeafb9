#!/usr/bin/env bats
# The second proof for hiding: that this command needs the code. On the simulated driver.
# shellcheck disable=SC2034,SC2154 # common.bash uses PRELOAD, and bats sets stderr

load ../common

# The 1080 Ti comes last, so that `load` ends on its refusal.
undeclared() {
    unset GPUGUARD_CODE
    machine driver=580 "${@:-$AMPERE;$PASCAL}"
    library code.so "$MODERN"
    PRELOAD=$KERNEL
}

# sees NAMES COMMAND...
sees() {
    guarded "${@:2}"
    has_line "gpus: $1"
}

STEPS=(open=./code.so init list load)

@test "no need shown: the GPU stays, no process starts, and one line says how to hide it" {
    undeclared
    sees '3090 1080Ti' "$HOST" open=./code.so init list
    same "${stderr%. Details*}" "gpuguard: GPU 1 (1080Ti, compute 6.1, 11 GiB) will probably not work: code.so has no code for this GPU; it stays visible because this command may not need that code; to hide it, set CUDA_VISIBLE_DEVICES=0 or GPUGUARD_CODE=$(realpath code.so); if this command fails on it, its next start hides it"
    sees '3090 1080Ti' "$HOST" open=./code.so init list
    same "$(probes)" 0
    GPUGUARD_CODE=$(realpath code.so) sees 3090 "$HOST" open=./code.so init list
}

@test "no need shown: a program whose kernels come from elsewhere keeps its GPU, twice" {
    undeclared "$PASCAL"
    library plugin.so cuda12.8-sm61+sm86-none.fatbin
    SECTION=.rodata library data.so cuda12.8-sm61+sm86-none.fatbin
    for steps in "open=./data.so init load" "init file=$CUDA/cuda12.8-ptx61.ptx load" "init open=./plugin.so load" \
        "init load=$CUDA/cuda12.8-sm61+sm86-none.fatbin" "init alloc=1"; do
        read -ra words <<<"$steps"
        sees 1080Ti "$HOST" open=./code.so "${words[@]}" list
        sees 1080Ti "$HOST" open=./code.so "${words[@]}" list
        same "$status" 0
    done
}

@test "declared: a file, a folder, a folder of links, or one of a list" {
    undeclared
    mkdir links other && ln -s ../code.so links/code.so
    for code in code.so . "$PWD/links" "other::$PWD/code.so"; do
        GPUGUARD_CODE=$code sees 3090 "$HOST" open=./code.so init list
    done
    same "$(events '[.[] | .need // empty] | unique')" '["declared"]'
}

@test "declared: code that the program does not map shows nothing, and a wrong path is told" {
    undeclared
    library other/more.so "$MODERN"
    touch code
    for code in other code ''; do
        GPUGUARD_CODE=$code sees '3090 1080Ti' "$HOST" open=./code.so init list
    done
    GPUGUARD_CODE=cod.so sees '3090 1080Ti' "$HOST" open=./code.so init list
    has "$stderr" 'GPUGUARD_CODE names cod.so, which does not exist'
}

@test "a library is a vendor's by its whole name" {
    undeclared
    for name in libhipace.so librocksdb.so.9 libcublas_helper.so libnppi-mine.so libcudart2.so; do
        library "$name" "$MODERN"
        GPUGUARD_CODE=. sees 3090 "$HOST" "open=./$name" init list
    done
    for name in libcublasLt.so.12 libcudnn_ops.so.9 libcusparse-0a1b2c3d.so.12 libhipblas.so.2; do
        library "$name" "$MODERN"
        GPUGUARD_CODE=. sees '3090 1080Ti' "$HOST" "open=./$name" init list
    done
}

@test "known: llama.cpp's and whisper.cpp's tools and ollama, wrapped or not, and no other" {
    undeclared
    for name in llama-server llama-bench whisper-cli ollama .ollama-wrapped .llama-cli-wrapped_; do
        cp "$HOST" "$name"
        sees 3090 "./$name" open=./code.so init list
    done
    cp code.so libggml-cuda.so
    for name in ffmpeg llama-swap rpc-server ollama-wrapped; do
        cp "$HOST" "$name"
        sees '3090 1080Ti' "./$name" open=./libggml-cuda.so init list
    done
}

@test "known: nothing is hidden when an argument lists or numbers the devices" {
    undeclared
    cp "$HOST" llama-server && cp "$HOST" whisper-cli
    for options in --list-devices '-mg 1' '--main_gpu 0' '-dev CUDA0' '--device=cuda0' '-ts 1,0' '-ot exps=CUDA1' \
        '-devd CUDA0' '-fitt 512,512'; do
        read -ra words <<<"$options"
        sees '3090 1080Ti' ./llama-server open=./code.so init list -- "${words[@]}"
        has "$stderr" "this command goes by the GPUs' numbers"
    done
    sees '3090 1080Ti' ./whisper-cli open=./code.so init list -- -dev 1
    same "$(probes)" 0
    sees 3090 ./llama-server open=./code.so init list -- -ot exps=CPU -fitt 512 -sm none -m model.gguf
}

@test "known: nor when a variable, a preset or a configuration file does" {
    undeclared
    cp "$HOST" llama-server
    local command=(./llama-server open=./code.so init list --)
    LLAMA_ARG_MAIN_GPU=0 sees '3090 1080Ti' "${command[@]}"
    LLAMA_ARG_OVERRIDE_TENSOR=exps=CUDA0 sees '3090 1080Ti' "${command[@]}"
    printf '[*]\r\nc = 4096\r\n' >preset.ini
    LLAMA_ARG_CTX_SIZE=8 sees 3090 "${command[@]}" --models-preset preset.ini
    printf '[big]\r\nts = 1,0\r\n' >>preset.ini
    sees '3090 1080Ti' "${command[@]}" --models-preset preset.ini
    LLAMA_ARG_MODELS_PRESET=preset.ini sees '3090 1080Ti' "${command[@]}"
    mkdir -p home/.config/llama.cpp && echo main-gpu=0 >home/.config/llama.cpp/config.ini
    sees '3090 1080Ti' "${command[@]}"
}

@test "known: a preset that is a pipe is left for the program to read" {
    undeclared
    cp "$HOST" llama-server
    sees '3090 1080Ti' ./llama-server open=./code.so init list shell=cat -- --models-preset /dev/stdin < <(echo 'c = 8')
    has_line 'c = 8'
}

@test "failed before: any native program fails once, and starts from then on" {
    undeclared "$PASCAL;$AMPERE"
    guarded "$BUILD/examples/spread" --api-key hunter2
    same "$status" 1
    run ! grep -r hunter2 traces
    for _ in 1 2; do
        guarded "$BUILD/examples/spread" --api-key hunter2
        same "$status $output" '0 finished on 3090'
        has "$stderr" 'spread has no code for this GPU, and this command has failed on it before'
    done
}

@test "failed before: it outlasts a restart of the machine, and needs no trace folder" {
    needs_mounts
    undeclared
    export GPUGUARD_DIR=/dev/null/none
    sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
    echo another >boot_id
    # shellcheck disable=SC2016
    run unshare -m sh -c 'mount --bind boot_id /proc/sys/kernel/random/boot_id && exec "$@"' - env LD_PRELOAD="$SHIM:$KERNEL" "$HOST" "${STEPS[@]}"
    has_line 'gpus: 3090'
}

@test "failed before: a lazy load, a launch after one that worked, and an abort all count" {
    undeclared
    for program in "$HOST" "$HOST-direct"; do
        for steps in load=module load=kernel load=launch load=shared 'load raise=6' 'load fault'; do
            read -ra words <<<"$steps"
            sees '3090 1080Ti' "$program" open=./code.so init list "${words[@]}"
            sees 3090 "$program" open=./code.so init list "${words[@]}"
        done
    done
}

@test "failed before: so does a crash inside the driver" {
    undeclared "$AMPERE,fault=crash;$PASCAL"
    sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
    same "$status" 139
    sees 3090 "$HOST" "${STEPS[@]}"
}

@test "failed before: every GPU that lacks the code is hidden at once" {
    undeclared "$PASCAL;gpu=sm_52,name=970;$AMPERE"
    guarded "$BUILD/examples/spread"
    guarded "$BUILD/examples/spread"
    same "$status $output" '0 finished on 3090'
}

@test "not a failure: GPU work after the refusal, success, a signal from outside, an unseen end, a forked child" {
    undeclared
    # shellcheck disable=SC2016
    for steps in 'init list load alloc=1' 'init list load succeed' 'init list load shell=kill${IFS}-ABRT${IFS}$PPID' \
        'init list load raise=9' 'init list load vanish' 'fork init list load' 'handler=recover init list load fault succeed' \
        "init list load=$CUDA/$MODERN" 'init list raise=6'; do
        read -ra words <<<"$steps"
        sees '3090 1080Ti' "$HOST" open=./code.so "${words[@]}"
        sees '3090 1080Ti' "$HOST" open=./code.so "${words[@]}"
    done
    GPUGUARD_MODE=observe sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
    sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
}

@test "not a failure: a directly linked launch after the refusal is GPU work" {
    undeclared
    sees '3090 1080Ti' "$HOST-direct" open=./code.so init list load=shared relaunch
    sees '3090 1080Ti' "$HOST-direct" open=./code.so init list load=shared relaunch
}

@test "failed before: it lapses with the arguments, variables, executable, code, driver or GPU" {
    undeclared
    cp "$HOST" app
    sees '3090 1080Ti' ./app "${STEPS[@]}"
    UNRELATED=1 sees 3090 ./app "${STEPS[@]}"
    sees '3090 1080Ti' ./app "${STEPS[@]}" list
    CUDA_VISIBLE_DEVICES=0,1 sees '3090 1080Ti' ./app "${STEPS[@]}"
    machine driver=580 "$AMPERE" "$PASCAL,uuid=GPU-ee00"
    sees '3090 1080Ti' ./app "${STEPS[@]}"
    machine driver=575 "$AMPERE" "$PASCAL,uuid=GPU-ee00"
    sees '3090 1080Ti' ./app "${STEPS[@]}"
    for file in app code.so; do
        sees 3090 ./app "${STEPS[@]}"
        touch "$file"
        sees '3090 1080Ti' ./app "${STEPS[@]}"
    done
}

@test "failed before: it lapses when the command fails with the GPU hidden too, but not when it is killed" {
    undeclared
    # shellcheck disable=SC2016
    local command=("$HOST" "${STEPS[@]}" 'shell=[ ! -e stop ] || kill -ABRT $PPID' require=ready)
    touch ready
    sees '3090 1080Ti' "${command[@]}"
    touch stop && sees 3090 "${command[@]}"
    rm stop ready && sees 3090 "${command[@]}"
    same "$status" 1
    sees '3090 1080Ti' "${command[@]}"
}

@test "failed before: a record that others could write, or a damaged one, shows nothing" {
    undeclared
    sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
    truncate -s 40 traces/.cache/failed-*
    sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
    chmod o+w traces/.cache/failed-*
    sees '3090 1080Ti' "$HOST" "${STEPS[@]}"
}

@test "an interpreter is not changed, whatever was declared and however it ends" {
    undeclared
    library libjvm.so
    GPUGUARD_CODE=. sees '3090 1080Ti' "$HOST" open=./libjvm.so "${STEPS[@]}"
    GPUGUARD_CODE=. sees '3090 1080Ti' "$HOST" open=./libjvm.so "${STEPS[@]}"
    same "$(probes)" 0
}

@test "the probe starts only when the kernel's list leaves a doubt" {
    undeclared "$AMPERE;$ADA"
    cp "$HOST" llama-bench
    sees '3090 4090' ./llama-bench "${STEPS[@]}"
    same "$(probes)$stderr" 0
    for doubt in "$AMPERE,device=fff0;$ADA" "wsl=1;$AMPERE;$ADA"; do
        machine driver=580 "$doubt"
        sees '3090 4090' ./llama-bench "${STEPS[@]}"
    done
    same "$(probes)" 2
    machine driver=580 wsl=1 "$AMPERE" "$PASCAL"
    sees 3090 ./llama-bench "${STEPS[@]}"
}

@test "the last GPU's line allows for the program's other backends" {
    undeclared "$PASCAL"
    cp "$HOST" llama-cli
    library lib/libggml-cuda.so.0 "$MODERN"
    ln -s libggml-cuda.so.0 lib/libggml-cuda.so
    guarded ./llama-cli open=lib/libggml-cuda.so init
    has "$stderr" 'no GPU is left'
    library lib/libggml-vulkan.so
    guarded ./llama-cli open=lib/libggml-cuda.so init
    has "$stderr" "code for this GPU; another of the program's backends may still use it"
}

@test "a driver that does not take the list is not said to have hidden the GPU" {
    undeclared
    for way in -DNO_GETENV -DIGNORES; do
        rm -rf traces && mkdir -p deaf
        cc -shared -fPIC "$way" -iquote "$ROOT" "$ROOT/tests/programs/deaf_driver.c" -o deaf/libcuda.so.1
        LD_LIBRARY_PATH=$PWD/deaf PRELOAD='' GPUGUARD_CODE=. guarded "$HOST" open=./code.so init list
        has_line 'gpus: old'
        has "$stderr" 'it stays visible because the device list could not be narrowed safely'
        lacks "$stderr" 'hid GPU'
        same "$(events '[.[] | .action // empty] | last')" kept-mask
    done
}

@test "property: with nothing declared, a command that works does the same under the shim, twice" {
    unset GPUGUARD_CODE GPUGUARD_SIM_LOG
    cc -D_GNU_SOURCE -iquote "$ROOT" "$ROOT/tests/programs/chooser.c" "$BUILD/sim/libcuda.so.1" -ldl -o chooser
    for fixture in "$CUDA"/*.fatbin; do library "code/${fixture##*/}.so" "$fixture"; done
    run -0 python3 "$ROOT/tests/tools/same_gpus.py" "$BUILD" "$CUDA" "${SEED:-1}" "${CASES:-600}"
}
