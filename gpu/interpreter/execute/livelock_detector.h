#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "interpreter/execute/warp_runner.h"

namespace launchscope::interpreter {

/// Detects a block that reaches a barrier in exactly an earlier state, and so will loop forever. It samples
/// the state at exponentially growing intervals.
class LivelockDetector {
public:
    void beginBlock(Block& block);

    /// Every thread of `block` must have exited or be at a barrier.
    bool isStateRepeated(Block& block, std::span<WarpRunner> warps);

private:
    uint64_t barrierCount_ = 0;
    std::vector<std::byte> savedState_;
};

}  // namespace launchscope::interpreter
