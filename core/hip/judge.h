/* AMD's rules for which image runs where. docs/compatibility.md gives their basis. */
#pragma once

#include "core/judge.h"

Judgement hip_judge_set(const CodeSet *set, const Gpu *gpu, const Driver *driver);
