#include "workloads/references.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/vectorized.h"

namespace launchscope {
namespace {

template <class T>
[[gnu::always_inline]] inline void addTwo(const ReferenceCall& call) {
    const T* a = call.in<T>(0);
    const T* b = call.in<T>(1);
    T* out = call.out<T>();
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) out[i] = a[i] + b[i];
}

}  // namespace

LAUNCHSCOPE_VECTORIZED void addFloats(const ReferenceCall& call) {
    addTwo<float>(call);
}

LAUNCHSCOPE_VECTORIZED void addFloatsWithWork(const ReferenceCall& call) {
    addTwo<float>(call);
    // Each sum is a dependency chain, so this many are interleaved to saturate a core's FMA units.
    constexpr size_t kChains = 128;
    const uint32_t work = call.invocation.launch.work;
    for (uint64_t first = call.range.begin; first < call.range.end; first += kChains) {
        const size_t count = std::min<uint64_t>(kChains, call.range.end - first);
        std::array<float, kChains> sums{};
        std::copy_n(call.out<float>() + first, count, sums.begin());
        for (uint32_t iteration = 0; iteration < work; ++iteration) {
#pragma GCC unroll 16
            for (float& sum : sums) sum = std::fma(sum, 0.99999F, 0.00001F);
        }
        std::copy_n(sums.begin(), count, call.out<float>() + first);
    }
}

// Unsigned, because the GPU's int sums wrap.
LAUNCHSCOPE_VECTORIZED void addInts(const ReferenceCall& call) {
    addTwo<uint32_t>(call);
}

LAUNCHSCOPE_VECTORIZED void addThreeInts(const ReferenceCall& call) {
    const auto* a = call.in<uint32_t>(0);
    const auto* b = call.in<uint32_t>(1);
    const auto* c = call.in<uint32_t>(2);
    auto* out = call.out<uint32_t>();
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) out[i] = a[i] + b[i] + c[i];
}

}  // namespace launchscope
