#pragma once

#include <cstddef>
#include <set>

#include "ptx/kernel.h"

// Flow-insensitive analyses of a kernel's PTX. Each may report a dependence that does not exist, and never
// omits one that passes through registers.

namespace launchscope {

/// Returns the source lines with an access whose address or execution may depend on a value read from memory.
std::set<int> findDataDependentLines(const ptx::Kernel& kernel);

/// Whether the exit condition of a loop depends on one of `parameters`, given as indices.
bool hasLoopBoundedBy(const ptx::Kernel& kernel, const std::set<size_t>& parameters);

/// Whether lanes of one warp could wait for each other at instructions that do not match. That needs a warp
/// primitive together with a block barrier, another kind of primitive or another member mask.
bool mayDeadlockWarp(const ptx::Kernel& kernel);

}  // namespace launchscope
