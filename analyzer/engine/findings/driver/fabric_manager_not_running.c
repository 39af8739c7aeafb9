#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static const ErrorRow errors[] = {
    {IN_CUDA, CU_SYSTEM_NOT_READY, CONFIRMED(RANK_CERTAIN), NULL},
};

static const SignRow signs[] = {
    {"fabric manager*not ", SIGN_LIKELY, "NVIDIA Fabric Manager is not running"},
    {"fabricmanager*fail", SIGN_LIKELY,
     "nvidia-fabricmanager.service: Failed with result 'exit-code'."},
};

const Cause cause_fabric_manager_not_running = {
    .id = "fabric-manager-not-running",
    .severity = SEVERITY_ERROR,
    .summary = "NVIDIA's fabric manager is not running",
    .explanation = "On a machine with NVSwitch, CUDA gives error 802 until the fabric manager has "
                   "set up the links. Its version must equal the driver's.",
    .fix = "install nvidia-fabricmanager in the driver's version, and start it: sudo systemctl "
           "enable --now nvidia-fabricmanager",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
