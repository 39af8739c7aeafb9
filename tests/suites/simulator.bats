#!/usr/bin/env bats
# The system files that the simulated kernel shows.

load ../common

shown() {
    LD_PRELOAD=$KERNEL cat "$@"
}

@test "each GPU has a PCI id: a real one, the one given, or one that no table has" {
    machine driver=580 "$AMPERE" "$PASCAL,device=1b06" gpu=sm_990 gpu=gfx1100
    same "$(shown /sys/bus/pci/devices/0000:0{1,2,3,4}:00.0/device | xargs)" '0x2200 0x1b06 0xfe02 0xfe03'
    has "$(shown /proc/driver/nvidia/gpus/0000:02:00.0/information)" 1080Ti
    run ! shown /proc/driver/nvidia/gpus/0000:04:00.0/information
}

@test "WSL and a Jetson show no PCI id and no GPU under /proc" {
    for trait in wsl=1 jetson=36; do
        machine driver=580 "$trait" "$AMPERE"
        run ! shown /sys/bus/pci/devices/0000:01:00.0/device
        run ! shown /proc/driver/nvidia/gpus/0000:01:00.0/information
    done
}
