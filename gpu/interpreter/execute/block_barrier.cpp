#include "interpreter/execute/block_barrier.h"

#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

template <class Visitor>
void forEachWaiting(const Block& block, std::span<WarpRunner> warps, Visitor visit) {
    for (WarpRunner& runner : warps) {
        for (const Path& path : runner.getBarrierPaths())
            visit(block.program.ops[path.pc], runner.getWarp(), path.lanes);
    }
}

BarrierKind getBarrierKind(const Op& barrier) {
    return static_cast<BarrierKind>(barrier.value);
}

uint64_t getBarrierId(const Op& barrier, const Warp& warp, Mask lanes) {
    return warp.readRegister(barrier.sources[1], getFirstLane(lanes));
}

/// The lowest thread of a set that waits at barriers.
struct Waiter {
    const Op* barrier = nullptr;
    ThreadId thread = 0;
    uint64_t barrierId = 0;

    void keepIfLowest(const Op& op, const Warp& warp, Mask lanes) {
        const ThreadId lowest = warp.firstThread + getFirstLane(lanes);
        if (barrier == nullptr || lowest < thread) *this = {&op, lowest, getBarrierId(op, warp, lanes)};
    }

    /// Without .aligned, threads may reach the same barrier ID through different instructions.
    bool isAtSameBarrier(const Op& op, const Warp& warp, Mask lanes) const {
        const bool mayDiffer =
            getBarrierKind(op) == BarrierKind::Unaligned && getBarrierKind(*barrier) == getBarrierKind(op);
        return (&op == barrier || mayDiffer) && getBarrierId(op, warp, lanes) == barrierId;
    }
};

void reportDivergence(Block& block, std::span<WarpRunner> warps, Waiter first) {
    Waiter other;
    uint64_t divergentCount = 0;
    forEachWaiting(block, warps, [&](const Op& op, const Warp& warp, Mask lanes) {
        if (first.isAtSameBarrier(op, warp, lanes)) return;
        other.keepIfLowest(op, warp, lanes);
        divergentCount += std::popcount(lanes);
    });
    if (other.barrier == nullptr) return;
    const std::vector<ptx::Instruction>& instructions = block.invocation.kernel->instructions;
    block.observers.notifyFault(first.barrier->instruction,
                                {.kind = FindingKind::DivergentBarrier,
                                 .line = instructions[first.barrier->instruction].line,
                                 .count = divergentCount,
                                 .thread = first.thread,
                                 .otherThread = other.thread,
                                 .otherLine = instructions[other.barrier->instruction].line});
}

/// For __syncthreads_count, _and and _or.
void reduceVotes(const Block& block, std::span<WarpRunner> warps) {
    uint32_t voterCount = 0;
    uint32_t trueVoteCount = 0;
    forEachWaiting(block, warps, [&](const Op& op, const Warp& warp, Mask lanes) {
        voterCount += std::popcount(lanes);
        trueVoteCount += std::popcount(lanes & warp.getPredicate(op.sources[0]));
    });
    forEachWaiting(block, warps, [&](const Op& op, const Warp& warp, Mask lanes) {
        if (getBarrierKind(op) < BarrierKind::Count) return;
        const uint32_t result =
            getBarrierKind(op) == BarrierKind::All ? trueVoteCount / voterCount : trueVoteCount;
        forEachLane(lanes, [&](uint32_t lane) { warp.writeRegister(op.result, lane, result); });
    });
}

}  // namespace

void passBlockBarrier(Block& block, std::span<WarpRunner> warps) {
    Waiter first;
    bool isUniform = true;
    bool reduces = false;
    forEachWaiting(block, warps, [&](const Op& op, const Warp& warp, Mask lanes) {
        isUniform &= first.barrier == nullptr || first.isAtSameBarrier(op, warp, lanes);
        reduces |= getBarrierKind(op) >= BarrierKind::Count;
        first.keepIfLowest(op, warp, lanes);
    });
    if (!isUniform) reportDivergence(block, warps, first);
    if (reduces) reduceVotes(block, warps);
    block.observers.notify(&Observer::onBlockBarrier);
    for (WarpRunner& runner : warps) runner.passBarrier();
}

}  // namespace launchscope::interpreter
