#include "interpreter/execute/block_runner.h"

#include <cstring>
#include <utility>

#include "execution/binding.h"
#include "interpreter/execute/block_barrier.h"

namespace launchscope::interpreter {
namespace {

constexpr uint64_t kIterationsPerSlice = 1024;
constexpr uint64_t kIterationsPerSpinSlice = 64;
constexpr uint64_t kIterationsBeforePrediction = 8192;
constexpr uint64_t kMaxBarrierArrivals = uint64_t{1} << 21;

uint64_t getIterationCounterBytes(const KernelInvocation& invocation) {
    return invocation.kernel->iterationCounterCount * sizeof(Lanes<uint32_t>);
}

void setAxes(uint32_t* axes, const Dim3& values) {
    axes[0] = values.x;
    axes[1] = values.y;
    axes[2] = values.z;
}

}  // namespace

BlockRunner::BlockRunner(const KernelInvocation& invocation, const Program& program, const Memory& memory,
                         std::vector<Observer*> observers, std::function<bool()> shouldContinue)
    : block_(invocation, program, memory, std::move(observers)), shouldContinue_(std::move(shouldContinue)) {}

bool BlockRunner::run(uint64_t blockIndex, ThreadSet& idle) {
    if (!segment_ || blockIndex - segment_->firstBlock >= segment_->grid.volume()) {
        enterSegment(block_.invocation.launch.findSegmentOfBlock(blockIndex));
    }
    const uint64_t linear = blockIndex - segment_->firstBlock;
    firstThread_ = segment_->threads.begin + linear * segment_->block.volume();
    setAxes(&block_.geometry[3], segment_->grid.toCoordinates(linear));
    std::memset(block_.shared.data(), 0, block_.shared.bytes());
    block_.observers.notify(&Observer::onBlockBegin, blockIndex, firstThread_);
    const bool finished = runWarps();
    block_.observers.notify(&Observer::onBlockEnd);
    for (uint32_t i = 0; finished && i < idleLanes_.size(); ++i) {
        const uint64_t bits = uint64_t{idleLanes_[i]} << firstThread_ % 32;
        if (bits != 0) idle.appendWord(firstThread_ / 32 + i, static_cast<uint32_t>(bits));
        if (bits >> 32 != 0) idle.appendWord(firstThread_ / 32 + i + 1, bits >> 32);
    }
    return finished;
}

void BlockRunner::enterSegment(const Segment& segment) {
    if (!segment_ || segment_->block != segment.block) {
        const size_t warps = divideRoundingUp(segment.block.volume(), kWarpSize);
        warps_.resize(warps);
        idleLanes_.resize(warps);
        block_.threadIndices.resize(warps);
        for (uint32_t thread = 0; thread < warps * kWarpSize; ++thread) {
            uint32_t axes[3];
            setAxes(axes, segment.block.toCoordinates(thread));
            for (size_t axis = 0; axis < 3; ++axis) {
                block_.threadIndices[thread / kWarpSize][axis][thread % kWarpSize] = axes[axis];
            }
        }
    }
    segment_ = segment;
    block_.parameters = packKernelParameters(block_.invocation, segment, getSlotAddress);
    setAxes(&block_.geometry[0], segment.block);
    setAxes(&block_.geometry[6], segment.grid);
}

std::byte* BlockRunner::acquireStorage() {
    if (!freeStorage_.empty()) {
        std::byte* registerFile = freeStorage_.back();
        freeStorage_.pop_back();
        return registerFile;
    }
    const Program& program = block_.program;
    const uint64_t bytes = program.registerFileBytes + getIterationCounterBytes(block_.invocation) +
                           kWarpSize * block_.memory.getLocalBytes();
    const Warp newWarp{.registerFile = storage_.emplace_back(bytes).data()};
    std::memset(newWarp.registerFile, 0, program.registerFileBytes);
    for (const Constant& constant : program.constants) {
        const uint64_t value =
            constant.value + (constant.variable ? block_.memory.getVariableAddress(*constant.variable) : 0);
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) newWarp.writeRegister(constant.reg, lane, value);
    }
    return newWarp.registerFile;
}

void BlockRunner::startWarp(uint32_t index) {
    std::byte* registerFile = acquireStorage();
    std::byte* iterations = registerFile + block_.program.registerFileBytes;
    std::memset(iterations, 0,
                getIterationCounterBytes(block_.invocation) + kWarpSize * block_.memory.getLocalBytes());
    const uint32_t threads = block_.geometry[0] * block_.geometry[1] * block_.geometry[2];
    idleLanes_[index] = makeLowLaneMask(std::min(kWarpSize, threads - index * kWarpSize));
    warps_[index].start({.block = &block_,
                         .index = index,
                         .firstThread = firstThread_ + index * kWarpSize,
                         .liveLanes = idleLanes_[index],
                         .registerFile = registerFile,
                         .iterations = reinterpret_cast<Lanes<uint32_t>*>(iterations),
                         .local = iterations + getIterationCounterBytes(block_.invocation)});
}

void BlockRunner::finishWarp(Warp& warp) {
    idleLanes_[warp.index] &= ~warp.accessingLanes;
    freeStorage_.push_back(warp.registerFile);
}

/// In a kernel that may spin, the leader's time slices grow. If all warps loop forever, it then reaches the
/// loop limit long before the others would.
uint64_t BlockRunner::computeSliceLength(const WarpRunner& runner, bool isLeader) const {
    if (!block_.program.maySpin) return kIterationsPerSlice;
    return kIterationsPerSpinSlice + (isLeader ? runner.getIterationCount() / 256 : 0);
}

BlockRunner::StopReason BlockRunner::runTimeSlice(WarpRunner& runner, bool isLeader) {
    for (;;) {
        const StopReason stop = runner.run(computeSliceLength(runner, isLeader));
        if (stop == StopReason::Done || stop == StopReason::LoopLimitExceeded) return stop;
        const bool isLong = runner.getIterationCount() >= kIterationsBeforePrediction ||
                            barrierArrivalCount_ >= kMaxBarrierArrivals / 2;
        if (isLong && !std::exchange(hasPredicted_, true)) {
            const LoopPrediction prediction = runner.detectInfiniteLoop(shouldContinue_);
            if (prediction.infiniteLoopBranch != nullptr) return StopReason::LoopLimitExceeded;
            predictedBarrierCount_ = prediction.barrierCount;
        }
        if (!shouldContinue_()) return StopReason::LoopLimitExceeded;
        if (stop == StopReason::AtBarrier || block_.program.maySpin) return stop;
    }
}

bool BlockRunner::runWarps() {
    hasPredicted_ = false;
    predictedBarrierCount_ = 0;
    livelockDetector_.beginBlock(block_);
    Mask unfinished = makeLowLaneMask(warps_.size());
    Mask waiting = 0;
    // The warps share one limit on barrier arrivals. With a limit per warp, a full block would need a minute
    // to reach it.
    barrierArrivalCount_ = 0;
    for (bool started = false; unfinished != 0; started = true) {
        const Mask runnable = unfinished & ~waiting;
        for (Mask rest = runnable; rest != 0; rest &= rest - 1) {
            const uint32_t index = getFirstLane(rest);
            WarpRunner& runner = warps_[index];
            if (!started) startWarp(index);
            const StopReason stop = runTimeSlice(runner, rest == runnable);
            if (stop == StopReason::LoopLimitExceeded) return false;
            if (stop == StopReason::AtBarrier) waiting |= Mask{1} << index;
            if (stop != StopReason::Done) continue;
            finishWarp(runner.getWarp());
            unfinished &= ~(Mask{1} << index);
        }
        if (waiting == 0 || waiting != unfinished) continue;
        barrierArrivalCount_ += std::popcount(waiting);
        if (barrierArrivalCount_ > kMaxBarrierArrivals + block_.invocation.launch.elements() +
                                       predictedBarrierCount_ * warps_.size() ||
            livelockDetector_.isStateRepeated(block_, warps_)) {
            warps_[getFirstLane(waiting)].reportLastLoop();
            return false;
        }
        passBlockBarrier(block_, warps_);
        waiting = 0;
    }
    return true;
}

}  // namespace launchscope::interpreter
