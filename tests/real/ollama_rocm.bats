#!/usr/bin/env bats
# The stand-in for ollama 0.30 and later, with its ROCm backend on the real HIP 7.

load real
load debian
load ../ollama

on() {
    machine "$@"
    ollama_install rocm_v7_2 vulkan
}

@test "ollama 0.30 on ROCm: an iGPU is dropped, and the card behind it runs" {
    on "$IGPU,integrated=1" "$RX_7900"
    ollama_uses '2:rocm_v7_2, ran 2:ROCm'
}

@test "ollama 0.30 on ROCm: a card that rocBLAS lacks comes back through Vulkan" {
    on gpu=gfx1010 "$RX_7900"
    ollama_uses '1:vulkan 2:rocm_v7_2, ran 1:Vulkan 2:ROCm'
    machine gpu=gfx1010
    ollama_uses '1:vulkan, ran 1:Vulkan'
}
