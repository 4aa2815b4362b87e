#pragma once

#include <gmock/gmock.h>

#include "cuda/cuda_backend.h"
#include "data/buffer_trace.h"
#include "engine/engine.h"

namespace launchscope {

/// Skips, with the reason, on a machine that has no GPU.
class OnGpu : public testing::Test {
protected:
    void SetUp() override {
        if (engine.getMachine().gpus.empty()) GTEST_SKIP() << engine.getMachine().noGpuReason;
    }

    const Device& getDevice() { return engine.getMachine().gpus.front(); }

    Engine engine;
};

inline bool haveSameBytes(const TypedArray& left, const TypedArray& right) {
    return left.type == right.type && std::ranges::equal(left.array->as<char>(), right.array->as<char>());
}

/// Compares element by element, because equal traces may be split into different runs.
inline testing::AssertionResult haveSameAccesses(const BufferTrace& left, const BufferTrace& right) {
    for (uint64_t i = 0; i < left.elements; ++i) {
        if (left.cell(i) != right.cell(i))
            return testing::AssertionFailure() << "the accesses differ at " << i;
    }
    for (uint64_t unit = 0; unit < 2 * kOutsideMargin; ++unit) {
        if (left.outside.at(unit) != right.outside.at(unit)) {
            return testing::AssertionFailure()
                   << "the out-of-bounds accesses differ at " << left.getMarginElementIndex(unit);
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace launchscope
