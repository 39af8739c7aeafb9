#!/usr/bin/env bats
# The ways in which preloads have broken their hosts, and stress. On the simulated driver.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

mixed() {
    machine driver=580 "$PASCAL" "$AMPERE" "$@"
    library code.so "$MODERN"
}

@test "harm: lookups, descriptors, signals and threads are the same, and no file is touched" {
    unchanged "$BUILD/tests/manners"
    has "$output" 'cuInit: missing'
    unchanged sh -c 'ls /usr | sort | head -3; exit 3'
    unchanged bash -c 'trap -p; ls /proc/self/fd; type nothing'
    unchanged python3 -c 'import ctypes; print(ctypes.CDLL("libc.so.6").abs(-2), hasattr(ctypes.CDLL(None), "cuInit"))'
    same "$(find . -mindepth 1 ! -name 'separate-stderr*' | sort | xargs)" './home ./tmp'
}

@test "harm: NULL and wild pointers, repeated lookups, dlerror and errno" {
    machine driver=580 "$AMPERE"
    unchanged "$BUILD/tests/manners" driver
    has_line 'null: 1 1 1'
    has_line 'same pointer: 1'
}

@test "harm: no call is offered that the driver lacks" {
    machine driver=470 "$AMPERE"
    unchanged "$BUILD/tests/manners" driver
    has_line 'newer call: 500'
    echo 'int cuInit(unsigned f) { return 0; } int cuGetProcAddress() { return 500; } int cuDriverGetVersion() { return 0; }
        int cuModuleLoadData() { return 1; }' | cc -shared -fPIC -xc - -o libcuda.so.1
    LD_LIBRARY_PATH=$PWD unchanged "$BUILD/tests/manners" driver
    has "$output" 'libcuda.so.1: undefined symbol: cuGetProcAddress_v2'
}

@test "harm: a name that only begins like a hook's is left alone" {
    echo 'int cudnnCreate, cuInitialise, cuIni;' | cc -shared -fPIC -xc - -o other.so
    guarded python3 -c '
import ctypes
other = ctypes.CDLL("./other.so")
print([ctypes.c_int.in_dll(other, name).value for name in ("cudnnCreate", "cuInitialise", "cuIni")])'
    same "$output" '[0, 0, 0]'
    [[ ! -e traces ]]
}

@test "harm: a second preload, in either order, runs once and does not stop the guard" {
    mixed
    for preload in "$SHIM:$BUILD/tests/second.so" "$BUILD/tests/second.so:$SHIM"; do
        for program in "$HOST" "$HOST-direct"; do
            run --separate-stderr timeout 20 env LD_PRELOAD="$preload" "$program" open=./code.so init list
            same "$output" $'second: cuInit\ninit 0\ngpus: 3090'
        done
    done
}

@test "harm: RUNPATH and \$ORIGIN still guide dlopen" {
    mkdir lib
    echo 'int main(void) { return 7; }' | cc -shared -fPIC -xc - -o lib/plugin.so
    # shellcheck disable=SC2016
    cc "$ROOT/tests/programs/loader.c" -Wl,--enable-new-dtags,-rpath,'$ORIGIN/lib' -ldl -o loader
    guarded ./loader plugin.so
    same "$status" 7
}

@test "harm: C++ exceptions from a plugin of a C host still run destructors" {
    machine driver=580 "$PASCAL"
    g++ -shared -fPIC -xc++ - -o plugin.so <<<'#include <cstdio>
        struct Guard { ~Guard() { puts("destroyed"); } };
        extern "C" void toss() { try { Guard guard; throw 1; } catch (int) { puts("caught"); } }'
    guarded "$HOST" init "file=$CUDA/$MODERN" load open=./plugin.so call=toss
    same "${lines[*]:2}" 'destroyed caught'
}

@test "harm: ASan and TSan builds start, and are guarded" {
    mixed
    for sanitizer in address thread; do
        cc -fsanitize=$sanitizer -D_GNU_SOURCE -iquote "$ROOT" "$ROOT"/{tests/programs/host.c,core/text.c,core/file.c} -ldl -pthread -o app
        guarded setarch -R ./app open=./code.so init list repeat=1
        same "$status ${lines[*]}" '0 init 0 gpus: 3090'
        lacks "$stderr" Sanitizer
    done
}

@test "harm: the host may close and reuse every descriptor, and its children inherit none" {
    mixed
    guarded "$HOST" open=./code.so close init load "file=$CUDA/cuda13.0-sm90-none.fatbin" load \
        'shell=ls /proc/self/fd | xargs' close occupy=mine load open=./code.so load raise=6
    has_line '0 1 2 3'
    same "$(wc -c <mine) $(events '[.[] | select(.event == "leave" and .call == "cuModuleLoadData") | .result]')" '0 [0,209,209,0]'
}

@test "harm: the shim never initialises the driver in a parent" {
    mixed
    guarded "$HOST" open=./code.so lookup=12000 fork init list
    has_line 'gpus: 3090'
}

@test "harm: with no list set, the mask holds indices, never a UUID" {
    mixed
    guarded "$HOST" open=./code.so init
    same "$(grep '^host cuInit' sim.log)" 'host cuInit mask=1 sees: sm_86'
}

@test "harm: the probe is seen by neither wait nor SIGCHLD, and does not depend on the host's setting" {
    mixed
    guarded "$HOST" sigchld=count open=./code.so init children
    has_line 'children: none, 0 signals'
    rm -rf traces
    guarded "$HOST" sigchld=ignore open=./code.so init list
    has_line 'gpus: 3090'
    same "$(probes)" 2
}

@test "harm: a closed pipe or a file size limit does not end the host" {
    mixed
    run -0 python3 -c "
import os, subprocess
reader, writer = os.pipe()
os.close(reader)
exit(subprocess.call(['$HOST', 'open=./code.so', 'init', 'load'], stderr=writer, env=dict(os.environ, LD_PRELOAD='$SHIM')))"
    unset GPUGUARD_SIM_LOG
    run -0 bash -c "ulimit -f 0; GPUGUARD_DIR=$PWD/other LD_PRELOAD=$SHIM $HOST open=./code.so init list 2>&1 | cat"
    has_line 'gpus: 3090'
    run -0 bash -c "LD_PRELOAD=$SHIM $HOST open=./code.so init load <&- >&- 2>&-"
}

@test "stress: 64 threads race into cuInit while another reads the environment and forks" {
    mixed init_ms=100
    for _ in 1 2 3 4 5; do
        rm -rf traces
        guarded timeout 60 "$HOST" open=./code.so race
        same "$output" 'race: 1 GPUs, 0 disturbances'
        same "$(wc -l <<<"$stderr")" 1
    done
    same "$(probes)" 5
}

@test "stress: 200 processes start at once on one cache" {
    mixed
    GPUGUARD_PROBE_TIMEOUT_MS=60000 guarded sh -c "for i in \$(seq 200); do $HOST open=./code.so init list >out.\$i 2>&1 & done; wait"
    same "$(cat out.* | grep -c '^gpus: 3090$')" 200
    lacks "$(findings)" trace-damaged
}

@test "stress: SIGKILL at any point leaves no process, and a trace and cache that still serve" {
    mixed init_ms=10
    cp "$SHIM" .
    for delay in $(seq 1 40); do
        rm -rf traces/.cache
        timeout --foreground -s KILL "$(printf '0.%03d' "$delay")" env LD_PRELOAD="$PWD/libgpuguard.so" "$HOST" open=./code.so init load >/dev/null 2>&1 || true
        guarded "$HOST" open=./code.so init list
        has_line 'gpus: 3090'
    done
    sleep 0.5
    run ! pgrep -f "ld-.* $PWD/libgpuguard.so"
    has "$(causes traces)" 'no-code-for-gpu'
}

@test "stress: a host that is killed takes its hanging probe with it" {
    machine driver=580 "$PASCAL,fault=hang"
    library code.so "$MODERN"
    cp "$SHIM" .
    LD_PRELOAD=$PWD/libgpuguard.so "$HOST" open=./code.so init 3>&- &
    local pid=$!
    for _ in $(seq 200); do grep -qs context sim.log || sleep 0.05; done
    pgrep -f "ld-.* $PWD/libgpuguard.so"
    kill -KILL "$pid"
    for _ in $(seq 200); do ! pgrep -f "ld-.* $PWD/libgpuguard.so" || sleep 0.05; done
    run ! pgrep -f "ld-.* $PWD/libgpuguard.so"
}

@test "stress: a full or read-only disk" {
    needs_mounts
    mixed
    mkdir traces
    for prepare in 'mount -t tmpfs -o size=4k none traces; head -c 4096 /dev/zero >traces/filler' 'mount -t tmpfs -o ro none traces'; do
        run -0 --separate-stderr unshare -rm sh -c "$prepare; LD_PRELOAD=$SHIM $HOST open=./code.so init list load"
        same "${lines[*]}" 'init 0 gpus: 3090 load: 0'
    done
}

@test "stress: a corrupt cache is not believed" {
    mixed
    guarded "$HOST" open=./code.so init
    for damage in 'truncate -s 20' 'truncate -s 0' 'truncate -s 99999' 'shred -x -n1'; do
        read -ra command <<<"$damage"
        "${command[@]}" traces/.cache/????????????????
        guarded "$HOST" open=./code.so init list
        has_line 'gpus: 3090'
    done
    same "$(probes)" 5
}

@test "private: a cache that others could write is not trusted, and no planted link is followed" {
    mixed
    guarded "$HOST" open=./code.so init
    chmod g+w traces/.cache/*
    guarded "$HOST" open=./code.so init
    chmod o+w traces/.cache
    guarded "$HOST" open=./code.so init
    same "$(probes)" 3
    rm -rf traces tmp/* && mkdir traces target
    ln -s "$PWD/target" traces/.cache && ln -s "$PWD/target" traces/run-planted && ln -s "$PWD/target" "tmp/gpuguard-$EUID"
    GPUGUARD_RUN=run-planted guarded "$HOST" open=./code.so init list
    has_line 'gpus: 3090'
    same "$(ls -A target)" ''
}

@test "private: nothing happens in a setuid process" {
    ((EUID == 0)) || skip "it needs root to make one"
    local place
    place=$(mktemp -d /tmp/gpuguard-test-XXXXXX)
    cp "$SHIM" "$BUILD/sim/libcuda.so.1" "$place" && chmod 777 "$place"
    echo 'int cuInit(int); int main(void) { return cuInit(0); }' |
        cc -xc - -xnone -Wl,--no-as-needed "$place"/{libgpuguard.so,libcuda.so.1} -Wl,-rpath,"$place" -o "$place/app"
    machine driver=580 "$AMPERE"
    GPUGUARD_DIR=$place/plain "$place/app"
    chown 65534 "$place/app" && chmod u+s "$place/app"
    GPUGUARD_DIR=$place/setuid "$place/app"
    run ls "$place"
    rm -rf "$place"
    has_line plain
    lacks "$output" setuid
}

@test "bounded: a trace stops growing, and still takes a failure" {
    machine driver=580 "$AMPERE"
    library code.so "$MODERN"
    unset GPUGUARD_SIM_LOG
    guarded "$HOST" open=./code.so init repeat=20000 "file=$CUDA/cuda13.0-sm90-none.fatbin" load
    (($(stat -c %s traces/run-*/*) <= 4194304))
    same "$(events '[.[] | select(.event == "capped")] | length')" 1
    same "$(findings)" partial-code-for-gpu:error:confirmed
}

@test "bounded: a restart loop keeps the folder under its limit, oldest first, and spares others' files" {
    machine driver=580 "$AMPERE"
    library code.so "$MODERN"
    mkdir -p traces/run-mine && chmod 700 traces/run-mine
    echo precious | tee traces/notes.jsonl traces/run-mine/{1-1.jsonl,notes.txt} >/dev/null
    touch -d 2001-01-01 traces/run-mine/*
    for number in $(seq 30); do
        GPUGUARD_MAX_MB=1 GPUGUARD_RUN=run-$number guarded "$HOST" open=./code.so init repeat=150
        (($(cat traces/run-*/* | wc -c) <= 1048576))
    done
    [[ ! -e traces/run-1 && -e traces/run-29 && -e traces/run-30 ]]
    same "$(cat traces/notes.jsonl traces/run-mine/* | xargs)" 'precious precious precious'
}

# ollama drops its children's standard error, as this does.
ollama_with_children() {
    mixed
    cp /bin/bash ollama
    CHILDREN="for i in 1 2 3; do $HOST open=./code.so init >/dev/null 2>&1; done; echo 'the server goes on' >&2"
}

@test "ollama: the notice reaches the server's own log once, be it a pipe, a file or a terminal" {
    ollama_with_children
    guarded ./ollama -c "$CHILDREN"
    same "$(cut -c1-19 <<<"$stderr" | xargs)" 'gpuguard: hid GPU 0 the server goes on'
    LD_PRELOAD=$SHIM ./ollama -c "$CHILDREN" 2>>server.log
    same "$(cut -c1-19 server.log | xargs)" 'gpuguard: hid GPU 0 the server goes on'
    run python3 -c "import pty, sys; pty.spawn(['env', 'LD_PRELOAD=$SHIM', './ollama', '-c', sys.argv[1]])" "$CHILDREN" </dev/null
    same "$(grep -c 'hid GPU 0' <<<"$output")" 1
}

@test "ollama: under systemd, where its stream cannot be borrowed, the notice goes to the journal" {
    needs_mounts
    ollama_with_children
    # A private /dev with a stand-in for the journal, and a seccomp filter that allows everything.
    cat >journal.py <<'EOF'
import ctypes, os, socket, struct, subprocess, sys
journal = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
journal.bind("/dev/log")
allow = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0x7FFF0000))
assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", 1, ctypes.addressof(allow))) == 0
ours, theirs = socket.socketpair()
subprocess.run(sys.argv[1:], stderr=theirs, env=dict(os.environ, JOURNAL_STREAM="1:1"), check=True)
journal.sendto(b"end", "/dev/log")
print(*iter(lambda: journal.recv(19), b"end"))
EOF
    # shellcheck disable=SC2016
    run -0 unshare -rm sh -c 'mount -t tmpfs none /dev && touch /dev/null && exec "$@"' - python3 journal.py env LD_PRELOAD="$SHIM" ./ollama -c "$CHILDREN"
    same "$output" "b'gpuguard: hid GPU 0'"
}
