# Debian's HIP 7, rocBLAS and llama.cpp, which scripts/test unpacks into a tree with sid's C library.
# shellcheck disable=SC2034,SC2154 # the suites use these names, and common.bash sets the others

DEBIAN=$STACKS/rocm7
DEBIAN_LIBS=$DEBIAN/usr/lib/x86_64-linux-gnu
DEBIAN_LOADER=$DEBIAN_LIBS/ld-linux-x86-64.so.2
HIP_7=$DEBIAN_LIBS/libamdhip64.so.7
ROCBLAS_7=$DEBIAN_LIBS/librocblas.so.5

# An argument for `env` or `guarded`. A run path would serve neither the shim's probe nor LLVM's
# dependencies. Never export it: this machine's own programs cannot start with the tree's C library.
IN_DEBIAN=LD_LIBRARY_PATH=$DEBIAN_LIBS:$DEBIAN_LIBS/llama
DEBIAN_APP=("$IN_DEBIAN" ./app)
DEBIAN_BENCH=("$IN_DEBIAN" bin/llama-bench -m model.gguf -p 8 -n 2 -r 1 -t 1 -o json)

move_into_debian() {
    patchelf --set-interpreter "$DEBIAN_LOADER" "$1"
}

# hip7_program FIXTURE [LIBRARY...]: as hip_program, on HIP 7. DEBIAN_APP runs it.
hip7_program() {
    hip_program "$HIP_7" "$@"
    move_into_debian app
}

# Builds ./app, which starts the real rocBLAS on every GPU that it sees.
rocblas_program() {
    SOURCE=$ROOT/tests/programs/rocblas_host.c hip7_program gfx1100.hipfb "$ROCBLAS_7"
}

# Lays out what DEBIAN_BENCH needs. ggml looks for its backends beside the executable.
prepare_debian_llama() {
    unset GPUGUARD_CODE
    python3 "$ROOT/tests/tools/tiny_model.py" model.gguf
    mkdir bin
    cp "$DEBIAN/usr/bin/llama-bench" bin/
    move_into_debian bin/llama-bench
    ln -s "$DEBIAN_LIBS"/ggml/backends*/libggml-{hip,cpu-x64}.so bin/
    export GGML_NO_BACKTRACE=1
    PRELOAD=$KERNEL
}
