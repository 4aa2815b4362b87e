#include "interpreter/execute/loop_predictor.h"

#include <algorithm>
#include <cstring>

#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

constexpr uint64_t kIterationsPerPoll = 1024;

class LoopPredictor {
public:
    LoopPredictor(const Warp& warp, uint32_t lane)
        : program_(warp.block->program),
          registerFile_(program_.registerFileBytes),
          unknown_(program_.registerFileBytes / sizeof(Mask)),
          warp_(warp) {
        std::memcpy(registerFile_.data(), warp.registerFile, registerFile_.bytes());
        warp_.registerFile = registerFile_.data();
        warp_.liveLanes = Mask{1} << lane;
    }

    /// Returns the index of the next op, or nullopt if the thread exits or may exit.
    std::optional<uint32_t> executeStep(uint32_t pc) {
        const Op& op = program_.ops[pc];
        if (isUnknownAt(op.guard)) return skipUncertain(pc);
        if (((warp_.getPredicate(op.guard) ^ op.guardFlip) & warp_.liveLanes) == 0) return pc + 1;
        if (op.flow == Flow::Exit) return std::nullopt;
        if (op.flow == Flow::Branch) return op.value;
        const auto isUnknown = [&](Register source) { return isUnknownAt(source.offset); };
        if (op.flow != Flow::Next || op.sideEffect != SideEffect::Lane ||
            std::ranges::any_of(op.sources, isUnknown)) {
            markResultsUnknown(op);
        } else {
            op.run(op, warp_, warp_.liveLanes);
            unknown_[op.result.offset / sizeof(Mask)] = 0;
        }
        return pc + 1;
    }

private:
    bool isUnknownAt(uint32_t offset) const { return unknown_[offset / sizeof(Mask)] != 0; }

    void markResultsUnknown(const Op& op) {
        // An op without a result has the zero register, at offset 0.
        if (op.result.offset != 0) unknown_[op.result.offset / sizeof(Mask)] = 1;
        if (op.sideEffect != SideEffect::Memory) return;
        for (const Register reg : program_.accesses[op.value].results)
            unknown_[reg.offset / sizeof(Mask)] = 1;
    }

    /// Skips to the point where all paths from `pc` reconverge, and marks every register that they may write
    /// as unknown. Skipped loops are not counted, so the iteration count can only be too low.
    std::optional<uint32_t> skipUncertain(uint32_t pc) {
        const Op& first = program_.ops[pc];
        const uint64_t begin = first.flow == Flow::Branch ? std::min<uint64_t>(pc, first.value) : pc;
        uint64_t end = pc + 1;
        for (uint64_t i = begin; i < end; ++i) {
            const Op& op = program_.ops[i];
            if (op.flow == Flow::Exit || (op.flow == Flow::Branch && op.value < begin)) return std::nullopt;
            if (op.flow == Flow::Branch) end = std::max(end, op.value);
            markResultsUnknown(op);
        }
        return end;
    }

    const Program& program_;
    HostArray registerFile_;
    std::vector<uint8_t> unknown_;  ///< By 32-bit word of the register file.
    Warp warp_;
};

}  // namespace

LoopPrediction predictInfiniteLoop(const Warp& warp, uint32_t lane, uint32_t pc, uint64_t maxIterations,
                                   const std::function<bool()>& shouldContinue) {
    LoopPredictor predictor(warp, lane);
    LoopPrediction prediction;
    while (const std::optional<uint32_t> next = predictor.executeStep(pc)) {
        const Op& op = warp.block->program.ops[pc];
        if (op.flow == Flow::BlockBarrier) ++prediction.barrierCount;
        if (*next <= pc) {
            if (maxIterations-- == 0) return {.infiniteLoopBranch = &op};
            if (maxIterations % kIterationsPerPoll == 0 && !shouldContinue()) break;
        }
        pc = *next;
    }
    return prediction;
}

}  // namespace launchscope::interpreter
