#pragma once

#include <cstdint>
#include <functional>

#include "interpreter/execute/loop_predictor.h"
#include "interpreter/execute/path_set.h"
#include "interpreter/state/warp.h"

namespace launchscope::interpreter {

/// Executes one warp. It always runs the path with the lowest pc, so that lanes that diverge at a branch
/// reconverge where the branches join.
class WarpRunner {
public:
    enum class StopReason { Done, AtBarrier, Paused, LoopLimitExceeded };

    void start(const Warp& warp);

    /// Pauses after `maxIterations` backward branches, and after as many more for each other path that is
    /// still looping.
    StopReason run(uint64_t maxIterations);

    Warp& getWarp() { return warp_; }

    /// Returns an upper bound on the backward branches that any lane has taken.
    uint64_t getIterationCount() const { return iterationCount_; }

    /// Reports a fault if a thread is predicted to exceed its loop budget. The warp must be paused or at a
    /// barrier.
    LoopPrediction detectInfiniteLoop(const std::function<bool()>& shouldContinue);

    /// Reports an exceeded loop limit at the last backward branch taken, which must exist.
    void reportLastLoop() const { reportLoopLimit(*lastBackwardBranch_, loopingLanes_); }

    std::span<const Path> getBarrierPaths() const { return barrierPaths_.getPaths(); }
    void passBarrier();

private:
    void executePath(Path path);

    /// Handles an op at which `lanes` branch, exit or wait, and adds every lane of `path` that has not exited
    /// to a path set.
    void handleControlFlow(const Op& op, Path path, Mask lanes);

    /// Returns false if the time slice has ended.
    bool countIteration(const Op& op, Mask lanes);
    void updateLaneIterationCounts();
    void reportLoopLimit(const Op& branch, Mask lanes) const;

    void arriveAtCollective(Path path);

    /// Returns the lanes of `path` whose member mask names only lanes that have exited, or that wait at the
    /// same op with the same mask.
    Mask findReleasableLanes(Path path) const;
    void reportDeadlock() const;
    void release(Path path);
    void releaseBlockedLanes();
    void executeWarpBarrier(std::span<const Path> paths);

    Warp warp_;
    PathSet ready_;
    PathSet paused_;
    PathSet collectivePaths_;  ///< At a collective or a warp barrier.
    PathSet barrierPaths_;

    uint64_t iterationCount_ = 0;
    uint64_t sliceLength_ = 0;
    uint64_t pauseAt_ = 0;
    const Op* lastBackwardBranch_ = nullptr;
    bool hasExceededLoopLimit_ = false;

    // Lanes usually loop together, so the per-lane counts are updated only when the set of looping lanes
    // changes.
    Lanes<uint64_t> laneIterationCounts_{};
    Mask loopingLanes_ = 0;
    uint64_t iterationCountAtUpdate_ = 0;
};

}  // namespace launchscope::interpreter
