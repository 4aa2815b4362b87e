#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "data/thread_set.h"
#include "interpreter/execute/livelock_detector.h"
#include "interpreter/execute/warp_runner.h"
#include "interpreter/state/block.h"

namespace launchscope::interpreter {

/// Runs whole blocks on one core, one after another.
class BlockRunner {
public:
    /// `shouldContinue` is called every few microseconds during a loop. It may throw, or return false to
    /// abandon the block.
    BlockRunner(const KernelInvocation& invocation, const Program& program, const Memory& memory,
                std::vector<Observer*> observers, std::function<bool()> shouldContinue);

    /// Runs a block and adds its idle threads to `idle`. Returns false if it exceeded the loop limit or was
    /// abandoned, after which the runner must not be used again.
    bool run(uint64_t blockIndex, ThreadSet& idle);

private:
    using StopReason = WarpRunner::StopReason;

    void enterSegment(const Segment& segment);
    void startWarp(uint32_t index);
    void finishWarp(Warp& warp);
    std::byte* acquireStorage();

    /// Returns false if the block is stopped before all warps have finished.
    bool runWarps();

    /// Also returns LoopLimitExceeded for an abandoned block.
    StopReason runTimeSlice(WarpRunner& runner, bool isLeader);
    uint64_t computeSliceLength(const WarpRunner& runner, bool isLeader) const;

    Block block_;
    std::function<bool()> shouldContinue_;
    std::optional<Segment> segment_;
    ThreadId firstThread_ = 0;
    bool hasPredicted_ = false;
    uint64_t barrierArrivalCount_ = 0;    ///< Counts warps, in the current block.
    uint64_t predictedBarrierCount_ = 0;  ///< Barriers in loops that are predicted to end.
    LivelockDetector livelockDetector_;
    std::vector<WarpRunner> warps_;
    std::vector<Mask> idleLanes_;  ///< By warp.

    // A warp has storage only while it runs. Without barriers, all warps then reuse one allocation, which
    // stays in cache.
    std::deque<HostArray> storage_;
    std::vector<std::byte*> freeStorage_;
};

}  // namespace launchscope::interpreter
