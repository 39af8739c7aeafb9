/* libFuzzer's entry point. FUZZ_TARGET chooses the parser; scripts/fuzz runs them all. */
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const FuzzTarget *target = fuzz_target(getenv("FUZZ_TARGET"));
    const char *broken = target ? target->run(data, size) : "FUZZ_TARGET names no target";
    if (broken) {
        printf("broken: %s\n", broken);
        fflush(stdout);
        abort();
    }
    return 0;
}
