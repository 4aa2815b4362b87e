#include "interpreter/execute/warp_runner.h"

#include "interpreter/execute/collectives.h"
#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

/// Not inlined, so that the loop over the ops stays small.
[[gnu::noinline]] void notifyObservers(const Op& op, const Warp& warp, Mask active, Mask running) {
    warp.block->observers.notifyOp(op, warp, active, running);
}

}  // namespace

void WarpRunner::start(const Warp& warp) {
    warp_ = warp;
    for (PathSet* set : {&ready_, &paused_, &collectivePaths_, &barrierPaths_}) set->clear();
    ready_.add({0, warp.liveLanes});
    if (iterationCount_ != 0) laneIterationCounts_ = {};
    iterationCount_ = iterationCountAtUpdate_ = loopingLanes_ = 0;
    hasExceededLoopLimit_ = false;
}

WarpRunner::StopReason WarpRunner::run(uint64_t maxIterations) {
    sliceLength_ = maxIterations;
    pauseAt_ = iterationCount_ + maxIterations;
    while (!paused_.empty()) ready_.add(paused_.takeEarliest());
    for (;;) {
        while (!ready_.empty() && !hasExceededLoopLimit_) executePath(ready_.takeEarliest());
        if (hasExceededLoopLimit_) return StopReason::LoopLimitExceeded;
        if (!paused_.empty()) return StopReason::Paused;
        if (collectivePaths_.empty()) return barrierPaths_.empty() ? StopReason::Done : StopReason::AtBarrier;
        releaseBlockedLanes();
    }
}

void WarpRunner::passBarrier() {
    for (const Path& path : barrierPaths_.getPaths()) ready_.add({path.pc + 1, path.lanes});
    barrierPaths_.clear();
}

void WarpRunner::executePath(Path path) {
    const Op* ops = warp_.block->program.ops.data();
    const uint32_t limit = ready_.empty() ? ~0U : ready_.getEarliest().pc;
    const Observer::OpSubscription subscription = warp_.block->observers.getOpSubscription();
    const bool reportsAll = subscription == Observer::OpSubscription::All;
    const bool reportsBranches = subscription == Observer::OpSubscription::Branches;
    while (path.pc < limit) {
        const Op& op = ops[path.pc];
        const Mask lanes = path.lanes & (warp_.getPredicate(op.guard) ^ op.guardFlip);
        if (reportsAll || (reportsBranches && op.flow == Flow::Branch))
            notifyObservers(op, warp_, path.lanes, lanes);
        if (lanes == 0) {
            ++path.pc;
        } else if (op.flow == Flow::Next) {
            op.run(op, warp_, lanes);
            ++path.pc;
        } else if (op.flow == Flow::Branch && lanes == path.lanes && op.value > path.pc) {
            path.pc = op.value;
        } else {
            return handleControlFlow(op, path, lanes);
        }
    }
    ready_.add(path);
}

void WarpRunner::handleControlFlow(const Op& op, Path path, Mask lanes) {
    ready_.add({path.pc + 1, path.lanes & ~lanes});
    if (op.flow == Flow::Branch) {
        const Path taken{static_cast<uint32_t>(op.value), lanes};
        if (taken.pc > path.pc || countIteration(op, lanes)) {
            ready_.add(taken);
            return;
        }
        paused_.add(taken);
        // Pause the other lanes too, so that they reconverge after the loop, unless this loop may be spinning
        // on them.
        while (!warp_.block->program.maySpin && !ready_.empty()) paused_.add(ready_.takeEarliest());
    } else if (op.flow == Flow::Exit) {
        if (op.run != nullptr) op.run(op, warp_, lanes);
        warp_.liveLanes &= ~lanes;
    } else if (op.flow == Flow::BlockBarrier) {
        barrierPaths_.add({path.pc, lanes});
    } else {
        arriveAtCollective({path.pc, lanes});
    }
}

void WarpRunner::updateLaneIterationCounts() {
    forEachLane(loopingLanes_, [&](uint32_t lane) {
        laneIterationCounts_[lane] += iterationCount_ - iterationCountAtUpdate_;
    });
    iterationCountAtUpdate_ = iterationCount_;
}

bool WarpRunner::countIteration(const Op& op, Mask lanes) {
    if (lanes != loopingLanes_) {
        updateLaneIterationCounts();
        loopingLanes_ = lanes;
    }
    lastBackwardBranch_ = &op;
    const KernelInvocation& invocation = warp_.block->invocation;
    if (++iterationCount_ > invocation.loopBudget) {
        updateLaneIterationCounts();
        const Mask exceededLanes =
            makeLaneMask([&](uint32_t lane) { return laneIterationCounts_[lane] > invocation.loopBudget; });
        hasExceededLoopLimit_ = exceededLanes != 0;
        if (hasExceededLoopLimit_) reportLoopLimit(op, exceededLanes);
    }
    if (iterationCount_ < pauseAt_) return true;
    pauseAt_ = iterationCount_ + sliceLength_;
    return false;
}

void WarpRunner::reportLoopLimit(const Op& branch, Mask lanes) const {
    Block& block = *warp_.block;
    block.observers.notifyFault(branch.instruction,
                                {.kind = FindingKind::LoopLimitExceeded,
                                 .line = block.invocation.kernel->instructions[branch.instruction].line,
                                 .count = static_cast<uint64_t>(std::popcount(lanes)),
                                 .thread = warp_.firstThread + getFirstLane(lanes)});
}

LoopPrediction WarpRunner::detectInfiniteLoop(const std::function<bool()>& shouldContinue) {
    const Path path = paused_.empty() ? barrierPaths_.getEarliest() : paused_.getEarliest();
    const uint32_t lane = getFirstLane(path.lanes);
    updateLaneIterationCounts();
    const LoopPrediction prediction =
        predictInfiniteLoop(warp_, lane, path.pc,
                            warp_.block->invocation.loopBudget - laneIterationCounts_[lane], shouldContinue);
    if (prediction.infiniteLoopBranch != nullptr)
        reportLoopLimit(*prediction.infiniteLoopBranch, Mask{1} << lane);
    return prediction;
}

void WarpRunner::arriveAtCollective(Path path) {
    path.lanes = collectivePaths_.add(path);
    if (const Mask lanes = findReleasableLanes(path)) release({path.pc, lanes});
}

Mask WarpRunner::findReleasableLanes(Path path) const {
    const Register members = warp_.block->program.ops[path.pc].sources.back();
    const Lanes<uint32_t>& memberMasks = warp_.getLanes<uint32_t>(members);
    Mask releasable = 0;
    for (Mask rest = path.lanes; rest != 0;) {
        const Mask memberMask = memberMasks[getFirstLane(rest)];
        const Mask group =
            rest & makeLaneMask([&](uint32_t lane) { return memberMasks[lane] == memberMask; });
        if ((memberMask & warp_.liveLanes & ~group) == 0) releasable |= group;
        rest &= ~group;
    }
    return releasable;
}

void WarpRunner::reportDeadlock() const {
    Block& block = *warp_.block;
    const Path blocked = collectivePaths_.getEarliest();
    const Op& op = block.program.ops[blocked.pc];
    const uint32_t lane = getFirstLane(blocked.lanes);
    const Mask memberMask = warp_.readRegister(op.sources.back(), lane);
    const Mask arrived = blocked.lanes & makeLaneMask([&](uint32_t other) {
                             return warp_.readRegister(op.sources.back(), other) == memberMask;
                         });
    const uint32_t missingLane = getFirstLane(memberMask & warp_.liveLanes & ~arrived);
    const auto getLine = [&](const Op& waitingOp) {
        return block.invocation.kernel->instructions[waitingOp.instruction].line;
    };
    Fault fault{.kind = FindingKind::WarpDeadlock,
                .line = getLine(op),
                .count = static_cast<uint64_t>(std::popcount(blocked.lanes)),
                .thread = warp_.firstThread + lane,
                .otherThread = warp_.firstThread + missingLane};
    for (const PathSet* waiting : {&collectivePaths_, &barrierPaths_}) {
        for (const Path& path : waiting->getPaths()) {
            if (hasLane(path.lanes, missingLane)) fault.otherLine = getLine(block.program.ops[path.pc]);
        }
    }
    block.observers.notifyFault(op.instruction, fault);
}

void WarpRunner::release(Path path) {
    const Op& op = warp_.block->program.ops[path.pc];
    if (op.flow == Flow::WarpBarrier) {
        executeWarpBarrier({&path, 1});
    } else {
        op.run(op, warp_, path.lanes);
    }
    collectivePaths_.remove(path.lanes);
    ready_.add({path.pc + 1, path.lanes});
}

/// Called when no lane of the warp can run. The lanes that a collective waits for have exited, or wait at
/// another op.
void WarpRunner::releaseBlockedLanes() {
    for (const Path& path : collectivePaths_.getPaths()) {
        if (const Mask lanes = findReleasableLanes(path)) return release({path.pc, lanes});
    }
    const PathSet matches = findMatchingCollectives(warp_, collectivePaths_.getPaths());
    if (matches.empty()) {
        reportDeadlock();
        // Releasing the lanes lets the run finish and report its other faults.
        return release(collectivePaths_.getEarliest());
    }
    if (warp_.block->program.ops[matches.getEarliest().pc].flow == Flow::WarpBarrier) {
        executeWarpBarrier(matches.getPaths());
    } else {
        executeCollective(warp_, matches.getPaths());
    }
    for (const Path& path : matches.getPaths()) {
        collectivePaths_.remove(path.lanes);
        ready_.add({path.pc + 1, path.lanes});
    }
}

void WarpRunner::executeWarpBarrier(std::span<const Path> paths) {
    Mask present = ~warp_.liveLanes;
    for (const Path& path : paths) present |= path.lanes;
    Mask releasedLanes = 0;
    for (const Path& path : paths) {
        const Register members = warp_.block->program.ops[path.pc].sources.back();
        while (const Mask rest = path.lanes & ~releasedLanes) {
            const Mask group =
                (warp_.readRegister(members, getFirstLane(rest)) & present) | Mask{1} << getFirstLane(rest);
            warp_.block->observers.notify(&Observer::onWarpBarrier, warp_.index, group);
            releasedLanes |= group;
        }
    }
}

}  // namespace launchscope::interpreter
