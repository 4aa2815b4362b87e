#pragma once

#include <cstdint>
#include <limits>

namespace launchscope {

constexpr uint64_t multiplySaturating(uint64_t a, uint64_t b) {
    constexpr uint64_t kMax = std::numeric_limits<uint64_t>::max();
    return b != 0 && a > kMax / b ? kMax : a * b;
}

constexpr uint64_t divideRoundingUp(uint64_t a, uint64_t b) {
    return a / b + (a % b != 0 ? 1 : 0);
}

}  // namespace launchscope
