#!/usr/bin/env bats
# Hosts that do what preloads do not expect, on a healthy simulated machine and on one where a GPU is
# hidden.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

hostile() {
    cc -D_GNU_SOURCE -iquote "$ROOT" "$ROOT/tests/programs/hostile.c" "$BUILD/sim/libcuda.so.1" -ldl -pthread "${@:--ohostile}"
}

healthy() {
    machine driver=580 "$AMPERE"
    library code.so "$MODERN"
    unset GPUGUARD_SIM_LOG GPUGUARD_CODE
    hostile
}

# GPU 0, which the program works on, lacks the code.
hiding() {
    healthy
    machine driver=580 "$PASCAL" "$AMPERE" "$@"
    export GPUGUARD_CODE=$PWD
}

is_fine() {
    guarded timeout 60 "${UNDER[@]}" ./hostile ./code.so "$@"
    same "$status $output" '0 fine'
}

@test "hostile: a constructor waits for a thread that loads code, or starts the driver" {
    healthy
    library late.so "$MODERN"
    hostile -DPLUGIN -shared -fPIC "$PWD/late.so" -o plugin.so
    is_fine constructor after-init
    is_fine constructor first
    echo 'int cuModuleLoadData(void **module) { *module = 0; return 0; } int cuModuleUnload(void) { return 0; }' |
        cc -shared -fPIC -xc - -o other-preload.so
    PRELOAD=$PWD/other-preload.so is_fine constructor after-init
}

@test "hostile: children that are forked beside GPU calls can dlopen and abort" {
    healthy
    is_fine forks dlopen
    is_fine forks abort
}

@test "hostile: a handler that is put back with signal() swallows nothing" {
    healthy
    guarded ./hostile ./code.so signal ABRT
    same "$status $output" '134 '
    guarded ./hostile ./code.so signal SEGV
    same "$status $output" '139 '
}

@test "hostile: no child inherits the mask, and no setenv is lost, while the driver starts" {
    hiding init_ms=100
    is_fine beside spawn
    has "$stderr" 'hid GPU 0'
    machine driver=580 "$PASCAL" "$AMPERE" init_ms=2
    for _ in $(seq 30); do is_fine beside setenv; done
}

@test "hostile: a thread with a 16 KiB stack" {
    [[ $(uname -m) == x86_64 ]] || skip "a stack cannot be so small here"
    healthy
    is_fine stack 16
    hiding
    is_fine stack 16
    has "$stderr" 'hid GPU 0'
}

@test "hostile: a file that has taken descriptor 2 gets no notice" {
    hiding
    needs_mounts
    # A private /dev keeps the notice out of this machine's own log.
    # shellcheck disable=SC2016
    local private=(unshare -rm sh -c 'mount -t tmpfs none /dev && touch /dev/null && exec "$@"' -)
    run -0 "${private[@]}" env LD_PRELOAD="$SHIM" ./hostile ./code.so stderr data
    same "$output $(wc -c <data)" 'fine 0'
    run -0 "${private[@]}" sh -c "LD_PRELOAD=$SHIM ./hostile ./code.so stderr data 2>&-"
    same "$output $(wc -c <data)" 'fine 0'
}

@test "hostile: a sandbox that kills for starting or reaping a process" {
    healthy
    is_fine sandbox
    cp hostile llama-server
    PRELOAD=$KERNEL guarded ./llama-server ./code.so sandbox
    same "$status $output" '0 fine'
}

@test "hostile: a library that another thread unloads does not keep a GPU visible" {
    hiding
    library churn.so
    for _ in $(seq 40); do is_fine unloading; done
}

@test "hostile: valgrind finds nothing, and the host survives the probe" {
    UNDER=(valgrind -q --error-exitcode=9 --leak-check=full)
    healthy
    is_fine stack 256
    same "$stderr" ''
    hiding
    is_fine stack 256
    has "$stderr" 'hid GPU 0'
}
