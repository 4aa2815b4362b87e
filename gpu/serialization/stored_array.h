#pragma once

#include <string>
#include <vector>

#include "data/typed_array.h"
#include "support/index_set.h"

namespace launchscope::record {

/// The generators are part of the format, so their values must never change.
enum class Base { Zeros, Random, Ramp, Sum };

/// A buffer's contents as a base that any machine can compute, and the elements that differ from it.
struct StoredArray {
    ElementType type = ElementType::Float;
    uint64_t count = 0;
    Base base = Base::Zeros;
    uint32_t seed = 0;              ///< For Base::Random.
    std::vector<TypedArray> terms;  ///< For Base::Sum. A single term is a copy.
    IndexSet differing;
    std::vector<std::byte> values;  ///< The values of the differing elements, in order.

    bool isCopy() const { return base == Base::Sum && terms.size() == 1 && differing.empty(); }
};

/// Chooses the base from a sample, then compares every element. `earlier` are the arrays that the decoder
/// already has.
StoredArray storeArray(const TypedArray& values, const std::vector<TypedArray>& earlier);

/// `stored` must have been verified, and `array` must have its size.
void restoreArray(const StoredArray& stored, HostArray& array);

}  // namespace launchscope::record
