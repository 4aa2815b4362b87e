#include "workloads/course_references.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "data/run_limits.h"
#include "support/vectorized.h"

// Ints are unsigned here, because the GPU's sums wrap.

namespace launchscope::course {
namespace {

/// The part of a row of the output that lies in a call's range.
struct RowPart {
    uint64_t row = 0;
    uint64_t begin = 0;
    uint64_t end = 0;
};

std::vector<RowPart> splitIntoRows(const ReferenceCall& call) {
    const uint64_t width = call.invocation.buffers.back().shape.x;
    std::vector<RowPart> parts;
    for (uint64_t row = call.range.begin / width; row * width < call.range.end; ++row) {
        const uint64_t first = row * width;
        parts.push_back(
            {row, std::max(call.range.begin, first) - first, std::min(call.range.end - first, width)});
    }
    return parts;
}

uint8_t computeNeighbourhoodMean(const uint8_t* in, const Dim3& size, uint64_t x, uint64_t y) {
    uint32_t sum = 0;
    uint32_t count = 0;
    for (uint64_t row = y == 0 ? 0 : y - 1; row < std::min(y + 2, size.y); ++row) {
        for (uint64_t col = x == 0 ? 0 : x - 1; col < std::min(x + 2, size.x); ++col) {
            sum += in[row * size.x + col];
            ++count;
        }
    }
    return sum / count;
}

/// The branch changes sides every `kRun` elements.
template <uint32_t kRun>
[[gnu::always_inline]] inline void branch(const ReferenceCall& call) {
    const auto* a = call.in<uint32_t>(0);
    const auto* b = call.in<uint32_t>(1);
    auto* out = call.out<uint32_t>();
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) {
        uint32_t x = a[i];
        uint32_t y = b[i];
        for (int k = 0; k < kBranchIterationCount; ++k) {
            x = 3 * x + 1;
            y = 2 * y + 3;
        }
        out[i] = static_cast<uint32_t>(i) / kRun % 2 == 0 ? x : y;
    }
}

}  // namespace

LAUNCHSCOPE_VECTORIZED void saxpy(const ReferenceCall& call) {
    const auto* x = call.in<float>(0);
    const auto* y = call.in<float>(1);
    auto* out = call.out<float>();
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i)
        out[i] = kSaxpyFactor * x[i] + y[i];
}

void copyStrided(const ReferenceCall& call) {
    const auto* in = call.in<float>(0);
    auto* out = call.out<float>();
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) out[i] = in[i * kCopyStride];
}

LAUNCHSCOPE_VECTORIZED void grayscale(const ReferenceCall& call) {
    const auto* rgb = call.in<uint8_t>(0);
    auto* out = call.out<uint8_t>();
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i)
        out[i] = computeGray(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

LAUNCHSCOPE_VECTORIZED void blur(const ReferenceCall& call) {
    const Dim3 size = call.invocation.launch.n;
    const auto* in = call.in<uint8_t>(0);
    for (const RowPart part : splitIntoRows(call)) {
        uint8_t* out = call.out<uint8_t>() + part.row * size.x;
        uint64_t x = part.begin;
        if (x == 0) out[x++] = computeNeighbourhoodMean(in, size, 0, part.row);
        if (part.row != 0 && part.row + 1 != size.y) {
            const uint8_t* here = in + part.row * size.x;
            const uint8_t* above = here - size.x;
            const uint8_t* below = here + size.x;
            for (const uint64_t end = std::min(part.end, size.x - 1); x < end; ++x) {
                uint16_t sum = 0;
                for (uint64_t k = 0; k < 3; ++k) sum += above[x + k - 1] + here[x + k - 1] + below[x + k - 1];
                out[x] = sum / 9;
            }
        }
        for (; x < part.end; ++x) out[x] = computeNeighbourhoodMean(in, size, x, part.row);
    }
}

void transpose(const ReferenceCall& call) {
    const Dim3 size = call.invocation.launch.n;
    const auto* in = call.in<float>(0);
    auto* out = call.out<float>();
    const std::vector<RowPart> parts = splitIntoRows(call);
    // A strip of columns at a time, so that a cache line of the input serves several rows of the output.
    constexpr uint64_t kStrip = 16;
    for (uint64_t first = 0; first < size.y; first += kStrip) {
        for (const RowPart& part : parts) {
            for (uint64_t y = std::max(first, part.begin); y < std::min(first + kStrip, part.end); ++y)
                out[part.row * size.y + y] = in[y * size.x + part.row];
        }
    }
}

LAUNCHSCOPE_VECTORIZED void matmul(const ReferenceCall& call) {
    const uint64_t width = call.invocation.launch.n.x;
    const uint64_t inner = call.invocation.buffers[0].shape.x;
    const auto* b = call.in<float>(1);
    for (const RowPart part : splitIntoRows(call)) {
        const float* a = call.in<float>(0) + part.row * inner;
        float* out = call.out<float>() + part.row * width;
        std::fill(out + part.begin, out + part.end, 0.0F);
        for (uint64_t k = 0; k < inner; ++k) {
            const float factor = a[k];
            // Uses FMA, as the compiled kernel does.
            for (uint64_t col = part.begin; col < part.end; ++col)
                out[col] = std::fma(factor, b[k * width + col], out[col]);
        }
    }
}

LAUNCHSCOPE_VECTORIZED void reduce(const ReferenceCall& call) {
    const auto* in = call.in<uint32_t>(0);
    uint32_t sum = 0;
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) sum += in[i];
    std::atomic_ref(*call.out<uint32_t>()).fetch_add(sum);
}

void scan(const ReferenceCall& call) {
    const auto* in = call.in<uint32_t>(0);
    auto* out = call.out<uint32_t>();
    uint32_t sum = call.range.begin == 0 ? 0 : out[call.range.begin - 1];
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) out[i] = sum += in[i];
}

void histogram(const ReferenceCall& call) {
    const auto* in = call.in<uint8_t>(0);
    std::array<uint32_t, kBinCount> bins{};
    for (uint64_t i = call.range.begin, end = call.range.end; i < end; ++i) ++bins[in[i] / (256 / kBinCount)];
    for (uint32_t bin = 0; bin < kBinCount; ++bin)
        std::atomic_ref(call.out<uint32_t>()[bin]).fetch_add(bins[bin]);
}

LAUNCHSCOPE_VECTORIZED void branchByThread(const ReferenceCall& call) {
    branch<1>(call);
}

LAUNCHSCOPE_VECTORIZED void branchByWarp(const ReferenceCall& call) {
    branch<kWarpSize>(call);
}

}  // namespace launchscope::course
