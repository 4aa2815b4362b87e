#pragma once

#include <functional>

#include "interpreter/state/warp.h"

namespace launchscope::interpreter {

struct LoopPrediction {
    const Op* infiniteLoopBranch =
        nullptr;  ///< The branch at which the thread is certain to exceed its loop budget, or null.
    uint64_t barrierCount = 0;  ///< Block barriers that the thread is certain to reach.
};

/// Speculatively runs a copy of one thread from op `pc`, without memory or other threads. Stops when its
/// termination depends on them, or after `maxIterations` backward branches.
///
/// Warps that synchronize at barriers advance together, so a full block needs a minute to reach the loop
/// limit. This takes a fraction of a second.
LoopPrediction predictInfiniteLoop(const Warp& warp, uint32_t lane, uint32_t pc, uint64_t maxIterations,
                                   const std::function<bool()>& shouldContinue);

}  // namespace launchscope::interpreter
