#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {

std::vector<VectorizedHandler>& getVectorizedHandlers() {
    static std::vector<VectorizedHandler> handlers;
    return handlers;
}

void executeScalarOp(const Op& op, Warp& warp, Mask mask) {
    // The scalar handler is opaque here, so the compiler cannot move its arithmetic across the mode changes.
    if (op.rounding != FE_TONEAREST) std::fesetround(op.rounding);
    forEachLane(mask, [&](uint32_t lane) {
        Words inputs;
        for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = warp.readRegister(op.sources[i], lane);
        warp.writeRegister(op.result, lane, op.scalar(op, inputs));
    });
    if (op.rounding != FE_TONEAREST) std::fesetround(FE_TONEAREST);
}

uint64_t extendToWord(ptx::Type type, uint64_t word) {
    const uint32_t unusedBits = (64 - 8 * getTypeSize(type)) % 64;
    return isSigned(type) ? static_cast<int64_t>(word << unusedBits) >> unusedBits
                          : word << unusedBits >> unusedBits;
}

}  // namespace launchscope::interpreter
