# Shared by every suite. Each test gets a home and a trace folder of its own.
# shellcheck disable=SC2034,SC2154 # the suites use these names, and bats sets status and output

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=$ROOT/build
SHIM=$BUILD/libgpuguard.so
HOST=$BUILD/tests/host
KERNEL=$BUILD/sim/libsimkernel.so
HIP=$ROOT/tests/fixtures/hip
CUDA=$ROOT/tests/fixtures/cuda

PASCAL='gpu=sm_61,name=1080Ti,mib=11264'
AMPERE='gpu=sm_86,name=3090,mib=24576'
ADA='gpu=sm_89,name=4090,mib=24576'
# Cubins for 7.5, 8.0, 11.0 and 12.0, and PTX for 12.0.
MODERN=cuda13.0-sm75+sm80+sm110+sm120+ptx120-zstd.fatbin

setup() {
    local name
    for name in $(compgen -e); do
        case $name in CUDA_* | HIP_* | HSA_* | ROC* | GPUGUARD_* | XDG_* | LOGS_DIRECTORY | LLAMA_*) unset "$name" ;; esac
    done
    cd "$BATS_TEST_TMPDIR" || return
    mkdir home tmp
    export HOME=$PWD/home TMPDIR=$PWD/tmp GPUGUARD_DIR=$PWD/traces GPUGUARD_SIM_LOG=$PWD/sim.log
    export GPUGUARD_SIM_ROOT=$PWD/sim
    # A test needs the code that it has built. need.bats, and those of known programs, unset this.
    export GPUGUARD_CODE=$PWD:$BUILD/examples
    ulimit -c 0
    export LD_LIBRARY_PATH=$BUILD/sim PATH=$BUILD:$PATH
}

machine() {
    local IFS=';'
    export GPUGUARD_SIM="$*"
}

# library FILE FIXTURE...: a shared library with these containers in SECTION.
library() {
    local file=$1 fixture
    shift
    mkdir -p "$(dirname "$file")"
    {
        printf '.section .note.GNU-stack,"",%%progbits\n.section %s,"a"\n' "${SECTION:-.nv_fatbin}"
        printf '.globl gpu_code\n.type gpu_code,%%object\n.balign 8\ngpu_code:\n'
        for fixture; do
            [[ -e $fixture ]] || fixture=$CUDA/$fixture
            printf '.balign 8\n.incbin "%s"\n' "$fixture"
        done
        printf '%s\n' "${ASSEMBLY:-}"
    } | cc -shared -nostdlib -x assembler - -o "$file"
}

# poke FILE OFFSET BYTES, with the bytes as printf escapes.
poke() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

guarded() {
    run --separate-stderr env LD_PRELOAD="$SHIM${PRELOAD:+:$PRELOAD}" "$@"
}

needs_mounts() {
    unshare -rm true || skip "it needs a mount namespace"
}

fail() {
    printf '%s\n--- status %s, output:\n%s\n--- stderr:\n%s\n' "$*" "${status:-}" "${output:-}" "${stderr:-}" >&2
    return 1
}

same() {
    [[ $1 == "$2" ]] || fail "expected \"$2\", got \"$1\""
}

has() {
    [[ $1 == *"$2"* ]] || fail "\"$2\" is missing from: $1"
}

lacks() {
    [[ $1 != *"$2"* ]] || fail "\"$2\" must not be in: $1"
}

has_line() {
    grep -qxF -- "$1" <<<"$output" || fail "no line \"$1\""
}

# events FILTER: jq over the array of all traced events.
events() {
    cat "$GPUGUARD_DIR"/run-*/*.jsonl | jq -src "$1"
}

# findings [INPUT...]: "id:severity:confidence" for each finding, in order, on one line.
findings() {
    { gpuguard diagnose --format json "$@" || true; } |
        jq -r '[.findings[] | "\(.id):\(.severity):\(.confidence)"] | join(" ")'
}

# The number of times that a probe has initialised the simulated driver.
probes() {
    grep -c '^libgpuguard.so cuInit' sim.log || true
}

# The ids alone, without the CPU fallback that follows from most of them.
causes() {
    findings "$@" | tr ' ' '\n' | cut -d: -f1 | grep -vx cpu-fallback | xargs
}

# unchanged COMMAND...: its output, errors and exit status are the same under the shim.
unchanged() {
    run --separate-stderr env LD_PRELOAD="${PRELOAD:-}" "$@"
    local bare="$status|$output|$stderr"
    guarded "$@"
    same "$status|$output|$stderr" "$bare"
}
