/* NVIDIA's rules for which image runs where. docs/compatibility.md gives their basis. */
#pragma once

#include "core/judge.h"

Judgement cuda_judge_set(const CodeSet *set, const Gpu *gpu, const Driver *driver);
