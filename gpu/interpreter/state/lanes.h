#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "data/run_limits.h"

// Loops over a warp's lanes, in shapes that the compiler turns into vector instructions.

namespace launchscope::interpreter {

/// Bit l stands for lane l.
using Mask = uint32_t;

constexpr Mask kAllLanes = ~Mask{0};

template <class T>
using Lanes = std::array<T, kWarpSize>;

/// Reading a table vectorises on every x86; shifting by the lane does not.
template <class T>
inline constexpr Lanes<T> kLaneBits = [] {
    Lanes<T> bits{};
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = T{1} << lane;
    return bits;
}();

/// The unsigned type in which a register stores a T.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
T fromWord(uint64_t word) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<T>(static_cast<Word<T>>(word));
    } else {
        return static_cast<T>(word);
    }
}

template <class T>
Word<T> toWord(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<Word<T>>(value);
    } else {
        return static_cast<Word<T>>(value);
    }
}

constexpr bool hasLane(Mask mask, uint32_t lane) {
    return (mask & kLaneBits<Mask>[lane]) != 0;
}

constexpr uint32_t getFirstLane(Mask mask) {
    return std::countr_zero(mask);
}

constexpr Mask makeLowLaneMask(uint32_t count) {
    return static_cast<Mask>((uint64_t{1} << count) - 1);
}

template <class Visitor>
void forEachLane(Mask mask, Visitor visit) {
    for (; mask != 0; mask &= mask - 1) visit(getFirstLane(mask));
}

template <class Predicate>
[[gnu::always_inline]] inline Mask makeLaneMask(Predicate isSelected) {
    Mask mask = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) mask |= kLaneBits<Mask>[lane] & -Mask{isSelected(lane)};
    return mask;
}

}  // namespace launchscope::interpreter
