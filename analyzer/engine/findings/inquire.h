#pragma once

#include "analyzer/engine/findings/finding.h"

/* Tries every cause on one process: its rule, its signs and its error numbers. */
Findings inquire(const Process *process);
