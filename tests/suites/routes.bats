#!/usr/bin/env bats
# The shim sees the simulated driver by every route, and traces what it is asked to.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

hides_by() {
    machine driver=580.65.06 "$PASCAL" "$AMPERE"
    library code.so "$MODERN"
    run "$@" open=./code.so init list load
    has_line 'load: 209 0'
    guarded "$@" open=./code.so init list load
    has_line 'gpus: 3090'
    same "$status" 0
    same "$(events '[.[] | select(.event == "leave") | "\(.call)=\(.result)"] | join(" ")')" 'cuInit=0 cuModuleLoadData=0'
}

@test "route: direct linking" { hides_by "$HOST-direct"; }
@test "route: dlsym on a handle" { hides_by "$HOST" route=dlsym; }
@test "route: dlsym with RTLD_DEFAULT" { hides_by "$HOST" route=default; }
@test "route: dlsym with RTLD_NEXT" { hides_by "$HOST" route=next; }
@test "route: cuGetProcAddress" { hides_by "$HOST" route=proc1; }
@test "route: cuGetProcAddress_v2" { hides_by "$HOST" route=proc2; }
@test "route: cuGetProcAddress fetched through itself" { hides_by "$HOST" route=proc-self; }
@test "route: a plugin with local scope" { hides_by "$BUILD/tests/loader" "$HOST-plugin.so"; }

@test "every kind of load is traced with its code, result and duration" {
    machine driver=580.65.06 "$AMPERE"
    library code.so "$MODERN"
    guarded "$HOST" open=./code.so init load load=ex load=fat load=library "load=$CUDA/cuda13.0-sm75.cubin" "load=@$CUDA/$MODERN"
    same "$(events '[.[] | select(.event == "leave" and (.call | test("Load")) and .us >= 0) | "\(.call)=\(.result)"] | join(" ")')" \
        'cuModuleLoadData=0 cuModuleLoadDataEx=0 cuModuleLoadFatBinary=0 cuLibraryLoadData=0 cuModuleLoad=209 cuLibraryLoadFromFile=0'
    same "$(events '.[] | select(.event == "enter" and .call == "cuModuleLoad") | .sets[0].images[0].target')" sm_75
    has "$stderr" 'a load failed on GPU 0 (3090, compute 8.6, 24 GiB) with error 209'
}

@test "the trace has the driver, the GPUs and each library's code" {
    machine driver=575.57.08 "$AMPERE,free_mib=20000,bus=65,uuid=GPU-01234567-89ab-cdef-0123-456789abcdef"
    library real/code.so cuda12.8-sm86+ptx86-balance.fatbin
    ln -s real/code.so link.so
    guarded "$HOST" open=./link.so init
    same "$(events '[.[] | select(.event == "driver")] | last | [.version, .level, .path]')" "[\"575.57.08\",12090,\"$(realpath "$BUILD/sim/libcuda.so.1")\"]"
    same "$(events '.[] | select(.event == "gpu") | [.uuid, .name, .target, .pci, .memory_total / 1048576, .memory_free / 1048576]')" \
        '["GPU-01234567-89ab-cdef-0123-456789abcdef","3090","sm_86","0000:41:00.0",24576,20000]'
    same "$(events '.[] | select(.event == "library" and .own) | [.path, (.sets[0].images[] | [.kind, .target, .compression, .version])]')" \
        "[\"$(realpath real/code.so)\",[\"ptx\",\"sm_86\",\"zstd\",8070],[\"cubin\",\"sm_86\",\"none\",null]]"
}

@test "the full driver number comes from the library's real name" {
    mkdir lib
    cp "$BUILD/sim/libcuda.so.1" lib/libcuda.so.535.288.01
    ln -s libcuda.so.535.288.01 lib/libcuda.so.1
    machine driver=535 "$AMPERE"
    LD_LIBRARY_PATH=$PWD/lib guarded "$HOST" init
    same "$(events '.[] | select(.event == "driver") | .version')" 535.288.01
}

@test "code that is mapped after cuInit is traced too" {
    machine driver=580 "$AMPERE"
    library late.so "$MODERN"
    guarded "$HOST" init open=./late.so load
    same "$(events '[.[] | select(.event == "library" and .own)] | length')" 1
}

@test "a healthy run prints nothing, and GPUGUARD_LOG=info the facts" {
    machine driver=580.65.06 "$AMPERE"
    library code.so "$MODERN"
    guarded "$HOST" open=./code.so init load
    same "$stderr" ''
    same "$(findings)" ''
    GPUGUARD_LOG=info guarded "$HOST" open=./code.so init
    same "$output" 'init 0'
    has "$stderr" 'driver 580.65.06 (CUDA 13.0)'
    has "$stderr" 'GPU 0 (3090, compute 8.6, 24 GiB)'
    has "$stderr" 'cubin for sm_75 sm_80 sm_110 sm_120; PTX 9.0 for sm_120; zstd-compressed'
}

@test "a trace is private, and holds neither arguments nor other variables" {
    machine driver=580 "$AMPERE"
    umask 0
    NVIDIA_API_KEY=hunter2 CUDA_VISIBLE_DEVICES=0 guarded "$HOST" set=A=hunter2 init
    same "$(stat -c %a traces/run-* traces/run-*/* | xargs)" '700 600'
    lacks "$(cat traces/run-*/*)" hunter2
    same "$(events '.[0] | [.format, .env]')" '[1,{"CUDA_VISIBLE_DEVICES":"0"}]'
}

@test "a run is one folder, with a file for each process that touched the GPU" {
    machine driver=580 "$AMPERE"
    guarded sh -c "$HOST init; true; sh -c '$HOST init; true'; true"
    same "$(find traces/run-* -type d | wc -l) $(find traces/run-* -type f | wc -l)" '1 2'
    guarded "$HOST" init
    same "$(find traces/run-* -type d | wc -l)" 2
}

@test "the trace folder follows systemd, then XDG, then the home folder" {
    machine driver=580 "$AMPERE"
    unset GPUGUARD_DIR
    guarded "$HOST" init
    XDG_STATE_HOME=$PWD/state guarded "$HOST" init
    XDG_STATE_HOME=$PWD/state LOGS_DIRECTORY=$PWD/logs:/other guarded "$HOST" init
    same "$(find . -name '*.jsonl' | sed 's|/run-.*||' | sort | xargs)" './home/.local/state/gpuguard ./logs ./state/gpuguard'
}

@test "events before a SIGKILL are on disk" {
    machine driver=580 "$AMPERE"
    guarded "$HOST" init raise=9
    same "$status" 137
    same "$(events '[.[] | select(.event == "gpu")] | length')" 1
}

@test "a runtime that is too new is seen though cuInit is never called" {
    machine driver=575.57.08 "$AMPERE"
    cc "$ROOT/tests/programs/runtime_host.c" "$BUILD/sim/libcudart.so.13" -o app
    guarded ./app
    same "$output" 'cudaGetDeviceCount 35'
    has "$stderr" 'install driver 580 or newer'
    same "$(findings)" 'driver-too-old-for-runtime:error:confirmed cpu-fallback:warning:likely'
    machine driver=580 "$AMPERE"
    guarded ./app
    same "$stderr$(findings)" ''
}

@test "a program that only asks for newer interfaces has no runtime problem" {
    machine driver=575 "$AMPERE"
    guarded "$HOST" lookup=13000 init list
    same "$stderr$(findings)" ''
}

@test "a refusal is traced on a kernel's later launch too, in an interpreter as well" {
    machine driver=580 "$AMPERE" "$PASCAL"
    library code.so "$MODERN"
    library libjvm.so
    guarded "$HOST" open=./libjvm.so open=./code.so init load=shared
    same "$(findings)" no-code-for-gpu:error:confirmed
}

@test "a lazy refusal is traced however many libraries came before it" {
    machine driver=580 "$AMPERE"
    unset GPUGUARD_SIM_LOG
    guarded "$HOST" init "file=$CUDA/cuda13.0-ptx75-zstd.fatbin" repeat=600 "file=$CUDA/cuda13.0-sm90-none.fatbin" load=kernel
    has_line 'load: 209'
    run -1 gpuguard diagnose
    has "$output" 'error 209'
}
