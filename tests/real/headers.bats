#!/usr/bin/env bats
# What gpuguard declares for itself, held against the vendors' own headers and libraries.

load real

@test "CUDA and NVML numbers and layouts equal those of NVIDIA's headers" {
    for version in 12.8 13.2; do
        cc -iquote "$ROOT" -DSIM_RUNTIME="${version%.*}" "$ROOT/tests/programs/header_facts.c" -o ours
        cc -w -DVENDOR -I"$STACKS"/{"cudart$version",headers}/targets/x86_64-linux/include "$ROOT/tests/programs/header_facts.c" -o theirs
        diff <(./ours) <(./theirs)
    done
}

@test "CUDA's error names and messages equal those of NVIDIA's runtime" {
    run -0 python3 - "$STACKS/cudart12.8/targets/x86_64-linux/lib/libcudart.so.12" "$BUILD/sim/libcudart.so.12" <<'EOF'
import ctypes, sys
theirs, ours = map(ctypes.CDLL, sys.argv[1:])
def words(runtime, number):
    runtime.cudaGetErrorName.restype = runtime.cudaGetErrorString.restype = ctypes.c_char_p
    return runtime.cudaGetErrorName(number), runtime.cudaGetErrorString(number)
known = [n for n in range(1000) if words(ours, n)[0].startswith(b"cuda")]
print(len(known) > 20, [(words(ours, n), words(theirs, n)) for n in known if words(ours, n) != words(theirs, n)])
EOF
    same "$output" 'True []'
}

@test "HIP and HSA numbers equal those of AMD's headers" {
    cc -iquote "$ROOT" "$ROOT/tests/programs/header_facts_amd.c" -o ours
    cc -w -DVENDOR -D__HIP_PLATFORM_AMD__ -I"$STACKS/hip6.3/include" "$ROOT/tests/programs/header_facts_amd.c" -o theirs
    diff <(./ours) <(./theirs)
}
