#pragma once

#include <cstdint>

#include "support/host_array.h"
#include "support/index_set.h"

// Input generators. An element depends only on its index, the seed and the array's size, so it is the same on
// every machine, and ranges can be filled in parallel.

namespace launchscope {

/// Applies MurmurHash3's finaliser to `index` plus `seed` times 2^32 divided by the golden ratio.
constexpr uint32_t generateRandomBits(uint32_t index, uint32_t seed) {
    uint32_t bits = index + seed * 0x9E3779B9U;
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

/// Returns a value in [0, 1).
constexpr float generateRandomFloat(uint32_t index, uint32_t seed) {
    return static_cast<float>(generateRandomBits(index, seed) >> 8) * 0x1p-24F;
}

using Fill = void (*)(HostArray& array, IndexRange range, uint32_t seed);

/// Floats in [0, 1).
void fillRandomFloats(HostArray& array, IndexRange range, uint32_t seed);

/// Integer-valued floats from 0 to 9, whose products sum exactly in any order.
void fillRandomDigits(HostArray& array, IndexRange range, uint32_t seed);

/// Bytes with a triangular distribution that peaks in the middle of the range.
void fillRandomBytes(HostArray& array, IndexRange range, uint32_t seed);

// These fill 32-bit integers.
void fillRandomBelow100(HostArray& array, IndexRange range, uint32_t seed);
void fillIndices(HostArray& array, IndexRange range, uint32_t seed);
void fillIndicesReversed(HostArray& array, IndexRange range, uint32_t seed);
void fillSquares(HostArray& array, IndexRange range, uint32_t seed);
void fillOnes(HostArray& array, IndexRange range, uint32_t seed);

}  // namespace launchscope
