#include "execution/fills.h"

#include "support/vectorized.h"

namespace launchscope {
namespace {

template <class Generator>
[[gnu::always_inline]] inline void generateElements(HostArray& array, IndexRange range,
                                                    Generator computeValue) {
    auto* values = array.as<decltype(computeValue(0U))>().data();
    for (uint64_t i = range.begin; i < range.end; ++i) values[i] = computeValue(static_cast<uint32_t>(i));
}

}  // namespace

LAUNCHSCOPE_VECTORIZED void fillRandomFloats(HostArray& array, IndexRange range, uint32_t seed) {
    generateElements(array, range, [=](uint32_t i) { return generateRandomFloat(i, seed); });
}

void fillRandomDigits(HostArray& array, IndexRange range, uint32_t seed) {
    generateElements(array, range,
                     [=](uint32_t i) { return static_cast<float>(generateRandomBits(i, seed) % 10); });
}

void fillRandomBytes(HostArray& array, IndexRange range, uint32_t seed) {
    generateElements(array, range, [=](uint32_t i) {
        const uint32_t bits = generateRandomBits(i, seed);
        return static_cast<uint8_t>(bits % 128 + (bits >> 16) % 129);
    });
}

void fillRandomBelow100(HostArray& array, IndexRange range, uint32_t seed) {
    generateElements(array, range, [=](uint32_t i) { return generateRandomBits(i, seed) % 100; });
}

void fillIndices(HostArray& array, IndexRange range, uint32_t /*seed*/) {
    generateElements(array, range, [](uint32_t i) { return i; });
}

void fillIndicesReversed(HostArray& array, IndexRange range, uint32_t /*seed*/) {
    const auto last = static_cast<uint32_t>(array.as<uint32_t>().size() - 1);
    generateElements(array, range, [=](uint32_t i) { return last - i; });
}

void fillSquares(HostArray& array, IndexRange range, uint32_t /*seed*/) {
    generateElements(array, range, [](uint32_t i) { return i * i; });
}

void fillOnes(HostArray& array, IndexRange range, uint32_t /*seed*/) {
    generateElements(array, range, [](uint32_t) { return 1U; });
}

}  // namespace launchscope
