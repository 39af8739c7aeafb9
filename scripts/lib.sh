# shellcheck shell=bash
# Shared by the scripts: the packages that they need, and the real programs that tests run.
# shellcheck disable=SC2034 # the scripts use these names

BUILD_PACKAGES=(gcc make libc6-dev libjansson-dev libzstd-dev liblz4-dev zlib1g-dev)
TEST_PACKAGES=(bats jq python3 g++ procps curl)
LINT_PACKAGES=(clang-format clang-tidy shellcheck)

# Outside the checkout, since it grows to several gigabytes.
TEST_CACHE=${GPUGUARD_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuguard-tests}
export STACKS=${STACKS:-$TEST_CACHE/stacks}

# Installs those of the named Debian packages that are missing, and says so first.
need_packages() {
    local package missing=() sudo=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so make sure yourself that you have: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | sort -u) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# need_stack NAME SPEC...: installs conda-forge packages into $STACKS/NAME, once.
need_stack() {
    local prefix=$STACKS/$1
    shift
    [[ $(cat "$prefix/.spec" 2>/dev/null) != "$*" ]] || return 0
    echo "Installing from conda-forge into $prefix: $*" >&2
    rm -rf "$prefix"
    CONDA_OVERRIDE_CUDA=13.0 MAMBA_ROOT_PREFIX=$TEST_CACHE/mamba \
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
    echo "$*" >"$prefix/.spec"
}

need_stacks() {
    local version
    need_stack llama --no-deps 'llama.cpp=7880=cuda129*'
    need_stack gnu 'libstdcxx>=14' 'libgomp>=14'
    need_stack ollama --no-deps 'ollama=0.17.0=cuda_130*'
    need_stack driver575 --no-deps cuda-compat-impl=575.57.08
    need_stack cudart11.8 --no-deps cudatoolkit=11.8.0
    for version in 12.0 12.8 13.2; do
        need_stack "cudart$version" --no-deps cuda-cudart{,-static,-dev}_linux-64="$version"
    done
    need_stack hip6.3 hip-runtime-amd=6.3.3
    need_packages libamdhip64-5
    need_stack headers --no-deps cuda-nvml-dev=12.9 cuda-crt-dev_linux-64=12.9
}
