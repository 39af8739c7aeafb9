#include "analyzer/engine/apis/lore.h"
#include "analyzer/engine/fixes/fixes.h"

void fix_build(Text *fix, const Process *process, const Gpu *gpu)
{
    lore_of(gpu->api)->fixes->build(fix, process, gpu);
}
