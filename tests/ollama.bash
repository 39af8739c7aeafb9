# Installs the stand-in for ollama 0.30 and later, tests/programs/ollama_next.c, and reads its log.
# shellcheck disable=SC2034,SC2154 # the suites use these names, and common.bash sets the others

BACKENDS=install/lib/ollama
B300='gpu=sm_103,name=B300,mib=275040'

# ollama_backend FILE FIXTURE RUNTIME [ARCHS]: RUNTIME is cudart's major version, or HIP's path.
ollama_backend() {
    local strings
    printf -v strings '.section .rodata\n.globl runtime, archs\nruntime: .asciz "%s"\narchs: .asciz "%s"' "$3" "${4:-}"
    ASSEMBLY=$strings library "$BACKENDS/$1" ${2:+"$2"}
}

# ollama_install FOLDER...: lays out ./install with these backends. On the tests' GPUs, each one's
# code runs where the real one's does. rocm_v7_2 needs tests/real/debian.bash.
ollama_install() {
    unset GPUGUARD_CODE
    local program=$BATS_FILE_TMPDIR/ollama_next objects name
    if [[ ! -e $program ]]; then
        mapfile -t objects < <(cd "$ROOT" && find core sim/description.c -name '*.c' | sed 's/c$/o/')
        cc -D_GNU_SOURCE -iquote "$ROOT" "$ROOT/tests/programs/ollama_next.c" "${objects[@]/#/$BUILD/obj/}" \
            -Wl,--gc-sections -ldl -pthread -o "$program"
    fi
    PRELOAD=$KERNEL
    mkdir -p install/bin "$BACKENDS"
    for name in install/bin/{ollama,.ollama-wrapped} "$BACKENDS/llama-server"; do
        cp "$program" "$name"
        [[ $* != *rocm* ]] || move_into_debian "$name"
    done
    for name; do
        case $name in
        cuda_v12)
            ollama_backend cuda_v12/libggml-cuda.so cuda12.8-sm61+sm86+ptx86-zstd.fatbin 12 \
                500,520,600,610,700,750,800,860,890,900,1000,1200
            ;;
        cuda_v13)
            ollama_backend cuda_v13/libggml-cuda.so cuda13.0-ptx75-zstd.fatbin 13 \
                750,800,860,870,890,900,1000,1030,1100,1200,1210
            ;;
        rocm_v7_2)
            SECTION=.hip_fatbin ollama_backend rocm_v7_2/libggml-hip.so "$HIP/gfx1030_gfx1100.hipfb" "$HIP_7"
            mkdir -p "$BACKENDS/rocm_v7_2/rocblas/library"
            touch "$BACKENDS"/rocm_v7_2/rocblas/library/TensileLibrary_lazy_gfx{1030,1100}.dat
            ;;
        vulkan) ollama_backend vulkan/libggml-vulkan.so '' '' ;;
        *) return 1 ;;
        esac
    done
}

# From the log in $stderr, by PCI bus: "1:cuda_v12 2:vulkan, ran 1:CUDA 2:Vulkan".
ollama_outcome() {
    local listed ran
    listed=$(sed -nE 's/.*inference compute.*ollama,([^ ]*) pci_id=0000:0(.).*/\2:\1/p' <<<"$stderr" | sort | xargs)
    ran=$(sed -nE 's/^finished on 0000:0(.).* with /\1:/p; s/^finished on the //p' <<<"$stderr" | sort | xargs)
    echo "${listed:-nothing}, ran ${ran:-nothing}"
}

# ollama_uses OUTCOME [each|spread]: that is what the server does without the shim, and with it on
# its first and second start, in both orders of its backends.
ollama_uses() {
    local order command=(${IN_DEBIAN:+"$IN_DEBIAN"} "install/bin/${EXECUTABLE:-ollama}" serve "${2:-each}")
    for order in forward reversed; do
        run --separate-stderr env LD_PRELOAD="${PRELOAD:-}" "${command[@]}" "$order"
        same "bare: $status $(ollama_outcome)" "bare: 0 $1"
    done
    for order in forward reversed; do
        guarded "${command[@]}" "$order"
        same "guarded: $status $(ollama_outcome)" "guarded: 0 $1"
        [[ $1 == nothing* ]] || lacks "$stderr" 'no GPU is left'
    done
}
