#pragma once

#include <cstdint>

#include "support/arithmetic.h"

namespace launchscope {

/// A size or a position. Wider than CUDA's dim3, so that a launch CUDA would reject can still be described.
struct Dim3 {
    uint64_t x = 1;
    uint64_t y = 1;
    uint64_t z = 1;

    constexpr uint64_t volume() const { return multiplySaturating(multiplySaturating(x, y), z); }
    constexpr int rank() const { return z != 1 ? 3 : y != 1 ? 2 : 1; }

    /// CUDA's order: x varies fastest.
    constexpr Dim3 toCoordinates(uint64_t linear) const {
        return {linear % x, linear / x % y, linear / x / y};
    }
    constexpr uint64_t toLinearIndex(const Dim3& position) const {
        return (position.z * y + position.y) * x + position.x;
    }

    bool operator==(const Dim3&) const = default;
};

}  // namespace launchscope
