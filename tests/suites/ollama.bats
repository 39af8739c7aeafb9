#!/usr/bin/env bats
# ollama 0.30 and later sorts out its GPUs by itself, and uses the same ones under the shim.

load ../common
load ../ollama

# on PART...: a whole install on this machine.
on() {
    machine "$@"
    ollama_install cuda_v12 cuda_v13 vulkan
}

@test "ollama 0.30: one new card takes the newest backend" {
    on driver=580 "$AMPERE"
    ollama_uses '1:cuda_v13, ran 1:CUDA'
}

@test "ollama 0.30: one old card takes the older backend" {
    on driver=580 "$PASCAL"
    ollama_uses '1:cuda_v12, ran 1:CUDA'
}

@test "ollama 0.30: a 1080 Ti and a 3090 share the older backend, in either order" {
    on driver=580 "$PASCAL" "$AMPERE"
    ollama_uses '1:cuda_v12 2:cuda_v12, ran 1:CUDA 2:CUDA'
    ollama_uses '1:cuda_v12 2:cuda_v12, ran 1:CUDA 2:CUDA' spread
    machine driver=580 "$AMPERE" "$PASCAL"
    ollama_uses '1:cuda_v12 2:cuda_v12, ran 1:CUDA 2:CUDA'
}

@test "ollama 0.30: a 1080 Ti and a B300 each take their own backend, in either order" {
    on driver=580 "$PASCAL" "$B300"
    ollama_uses '1:cuda_v12 2:cuda_v13, ran 1:CUDA 2:CUDA'
    machine driver=580 "$B300" "$PASCAL"
    ollama_uses '1:cuda_v13 2:cuda_v12, ran 1:CUDA 2:CUDA'
}

@test "ollama 0.30: the same where the kernel shows no GPU, as on WSL" {
    on driver=580 wsl=1 "$PASCAL" "$B300"
    ollama_uses '1:cuda_v12 2:cuda_v13, ran 1:CUDA 2:CUDA'
}

@test "ollama 0.30: the same as Nix's .ollama-wrapped" {
    on driver=580 "$PASCAL" "$B300"
    EXECUTABLE=.ollama-wrapped ollama_uses '1:cuda_v12 2:cuda_v13, ran 1:CUDA 2:CUDA'
    machine driver=580 "$PASCAL" "$AMPERE"
    EXECUTABLE=.ollama-wrapped ollama_uses '1:cuda_v12 2:cuda_v12, ran 1:CUDA 2:CUDA'
}

@test "ollama 0.30: as .ollama-wrapped with one backend, the new card is kept" {
    machine driver=580 "$PASCAL" "$AMPERE"
    ollama_install cuda_v13
    EXECUTABLE=.ollama-wrapped ollama_uses '2:cuda_v13, ran 2:CUDA'
}

@test "ollama 0.30: the user's own list is kept" {
    on driver=580 "$PASCAL" "$AMPERE" "$ADA"
    CUDA_VISIBLE_DEVICES=2,0 OLLAMA_VULKAN=0 ollama_uses '1:cuda_v12 3:cuda_v12, ran 1:CUDA 3:CUDA'
}

@test "ollama 0.30: on driver 550 the old card comes back through Vulkan" {
    on driver=550 "$PASCAL" "$AMPERE"
    ollama_uses '1:vulkan 2:cuda_v12, ran 1:Vulkan 2:CUDA'
}

@test "ollama 0.30: on driver 535 only Vulkan is left" {
    on driver=535 "$PASCAL" "$AMPERE"
    ollama_uses '1:vulkan 2:vulkan, ran 1:Vulkan 2:Vulkan'
    OLLAMA_VULKAN=0 ollama_uses 'nothing, ran CPU'
}

@test "ollama 0.30: a card that no CUDA backend has code for runs on Vulkan" {
    machine driver=580 "$PASCAL"
    ollama_install cuda_v13 vulkan
    ollama_uses '1:vulkan, ran 1:Vulkan'
}

@test "ollama 0.30: an iGPU is dropped unless it is asked for" {
    on driver=580 gpu=gfx1036,integrated=1 "$AMPERE"
    ollama_uses '2:cuda_v13, ran 2:CUDA'
    OLLAMA_IGPU_ENABLE=1 ollama_uses '1:vulkan 2:cuda_v13, ran 1:Vulkan 2:CUDA'
}
