#include "interpreter/execute/livelock_detector.h"

#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

constexpr uint64_t kBarriersBeforeCheck = 4096;
constexpr uint64_t kMaxCycleLength = 64;

std::vector<std::byte> captureState(const Block& block, std::span<WarpRunner> warps) {
    std::vector<std::byte> state;
    const auto add = [&](std::span<const std::byte> bytes) {
        state.insert(state.end(), bytes.begin(), bytes.end());
    };
    add(block.shared.as<std::byte>());
    for (WarpRunner& runner : warps) {
        if (runner.getBarrierPaths().empty()) continue;
        add(std::as_bytes(runner.getBarrierPaths()));
        add({runner.getWarp().registerFile, block.program.registerFileBytes});
        add({runner.getWarp().local, kWarpSize * block.memory.getLocalBytes()});
    }
    return state;
}

}  // namespace

void LivelockDetector::beginBlock(Block& block) {
    barrierCount_ = 0;
    block.globalsUnchanged = false;
}

bool LivelockDetector::isStateRepeated(Block& block, std::span<WarpRunner> warps) {
    // A block that polls memory may be waiting for another block.
    if (++barrierCount_ < kBarriersBeforeCheck || block.program.maySpin) return false;
    const uint64_t barriersSinceCapture = barrierCount_ - std::bit_floor(barrierCount_);
    if (barriersSinceCapture == 0) {
        savedState_ = captureState(block, warps);
        block.globalsUnchanged = true;
        return false;
    }
    if (barriersSinceCapture > kMaxCycleLength) block.globalsUnchanged = false;
    return block.globalsUnchanged && captureState(block, warps) == savedState_;
}

}  // namespace launchscope::interpreter
