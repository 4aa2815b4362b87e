#pragma once

#include <span>

#include "interpreter/execute/warp_runner.h"

namespace launchscope::interpreter {

/// Releases the block's waiting threads. Every thread must have exited or be at a barrier. Threads at
/// different barriers are reported as a fault, and released too.
void passBlockBarrier(Block& block, std::span<WarpRunner> warps);

}  // namespace launchscope::interpreter
