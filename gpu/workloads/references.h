#pragma once

#include "workloads/workload.h"

// CPU references for the vector sums. The CPU times measure them, so they are optimised.

namespace launchscope {

void addFloats(const ReferenceCall& call);
void addFloatsWithWork(const ReferenceCall& call);
void addInts(const ReferenceCall& call);
void addThreeInts(const ReferenceCall& call);

}  // namespace launchscope
