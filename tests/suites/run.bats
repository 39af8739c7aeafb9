#!/usr/bin/env bats
# What `run` and `doctor` do for programs that the shim cannot change. On the simulated driver.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

# environment OPTION...: a real venv, with an extension that only an H100 can run.
environment() {
    python3 -m venv --without-pip "$@" .venv
    SITE=$(echo .venv/lib/python*/site-packages)
    library "$SITE/flash_attn/flash.so" cuda12.0-sm90a-none.fatbin
    machine driver=580 "$PASCAL" gpu=sm_80,name=A100
}

# mask_under PATH: the device list that `run --code PATH` gives its command.
mask_under() {
    # shellcheck disable=SC2016
    run -0 --separate-stderr gpuguard run --code "$1" -- sh -c 'echo "${CUDA_VISIBLE_DEVICES-unset}"'
}

@test "run --code: the framework decides, and another package neither saves nor costs a GPU" {
    environment
    library "$SITE/torch/lib/libtorch_cuda.so" "$MODERN"
    library "$SITE/cupy/old.so" cuda12.8-sm61+sm86-none.fatbin
    for path in .venv .venv/bin/python; do
        mask_under "$path"
        same "$output" 1
    done
    library "$SITE/jax_plugins/xla_cuda12/xla_cuda_plugin.so" cuda12.8-sm61+sm86-none.fatbin
    mask_under .venv
    same "$output" unset
}

@test "run --code: it is the framework that the interpreter would import" {
    environment --system-site-packages
    export PYTHONUSERBASE=$PWD/user
    library "$(.venv/bin/python -m site --user-site)/torch/lib/libtorch_cuda.so" "$MODERN"
    library user/lib/python2.7/site-packages/torch/lib/libtorch_cuda.so cuda12.8-sm61+sm86-none.fatbin
    mask_under .venv
    same "$output" 1
    library first/torch/lib/libtorch_cuda.so cuda12.4-sm52+ptx52-default.fatbin
    PYTHONPATH=$PWD/first mask_under .venv
    same "$output" unset
    library "$SITE/torch/lib/libtorch_cuda.so" cuda12.8-sm61+sm86-none.fatbin
    mask_under .venv
    same "$output" 0
}

@test "run --code: a library behind a link, as conda lays them out, is one library" {
    environment
    library .venv/lib/libtorch_cuda.so "$MODERN"
    mkdir -p "$SITE/torch/lib" && ln -sr .venv/lib/libtorch_cuda.so "$SITE/torch/lib"
    run -0 gpuguard run --code .venv -- "$HOST" open=.venv/lib/libtorch_cuda.so init
    same "${output##*: }" native
}

@test "run --code: with no framework it hides nothing and says so, and a package can be named" {
    environment
    export PYTHONUSERBASE=$PWD/user
    library "user/lib/$(basename "${SITE%/*}")/site-packages/torch/lib/libtorch_cuda.so" "$MODERN"
    mask_under .venv
    same "$output" unset
    has "$stderr" 'imports no PyTorch or JAX with GPU code'
    mask_under "$SITE/flash_attn"
    same "$output" -1
}

@test "shim-not-loaded: a static program, but not a static launcher's child" {
    machine driver=580 "$AMPERE"
    echo 'int execv(); int main(int count, char **words) { return count > 1 ? execv(words[1], words + 1) : 0; }' |
        cc -w -static -xc - -o launcher
    run -0 gpuguard run -- ./launcher
    has "$output" 'gpuguard explain shim-not-loaded'
    has "$output" "gpuguard run --code $PWD/launcher"
    same "$(findings)" shim-not-loaded:warning:confirmed
    has "$(gpuguard doctor --format json launcher)" '"shim-not-loaded"'
    run -0 gpuguard run -- ./launcher "$HOST" init
    lacks "$output" shim-not-loaded
    library code.so "$MODERN"
    lacks "$(gpuguard doctor --format json code.so "$HOST")" shim-not-loaded
}

@test "shim-not-loaded: file capabilities, for a user other than root, and the way round works" {
    ((EUID == 0)) || skip "it needs root to give a file capabilities"
    local place
    place=$(mktemp -d /var/tmp/gpuguard-test-XXXXXX)
    cp "$SHIM" "$BUILD"/{gpuguard,sim/libcuda.so.1} "$place" && chmod 777 "$place"
    cc -iquote "$ROOT" -Wa,-I"$ROOT" "$ROOT/examples/spread.c" "$place/libcuda.so.1" -Wl,-rpath,"$place" -o "$place/ollama"
    setcap cap_perfmon+ep "$place/ollama"
    machine driver=580 "$PASCAL" "$AMPERE"
    local nobody=(env -u GPUGUARD_SIM_LOG -C "$place" GPUGUARD_DIR="$place/traces" LD_LIBRARY_PATH="$place" setpriv --reuid 65534 --regid 65534 --clear-groups)
    local dropped doctor masked ambient
    dropped=$("${nobody[@]}" ./gpuguard run -- ./ollama 2>&1) || true
    doctor=$(gpuguard doctor "$place/ollama") || true
    masked=$("${nobody[@]}" ./gpuguard run --code ./ollama -- ./ollama 2>/dev/null) || true
    setcap -r "$place/ollama"
    ambient=$("${nobody[@]}" --inh-caps +perfmon --ambient-caps +perfmon env LD_PRELOAD="$place/libgpuguard.so" ./ollama 2>/dev/null) || true
    rm -rf "$place"
    has "$dropped" 'no kernel image'
    has "$dropped" "setcap -r $place/ollama"
    has "$doctor" AmbientCapabilities=CAP_PERFMON
    same "$masked, $ambient" 'finished on 3090, finished on 3090'
}
