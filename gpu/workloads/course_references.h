#pragma once

#include "workloads/workload.h"

// CPU references for the course's kernels. Every value is exact in any summation order, so outputs are
// compared bit for bit.

namespace launchscope::course {

/// A power of two, so that the product is exact whether or not it is fused with the sum.
constexpr float kSaxpyFactor = 2;

/// Floats in a 32-byte sector, so that each lane reads a sector of its own.
constexpr uint32_t kCopyStride = 8;

constexpr uint32_t kBinCount = 16;
constexpr int32_t kBranchIterationCount = 8;

constexpr uint8_t computeGray(uint8_t red, uint8_t green, uint8_t blue) {
    return (21U * red + 72U * green + 7U * blue) / 100;
}

void saxpy(const ReferenceCall& call);
void copyStrided(const ReferenceCall& call);
void grayscale(const ReferenceCall& call);
void blur(const ReferenceCall& call);
void transpose(const ReferenceCall& call);
void matmul(const ReferenceCall& call);
void reduce(const ReferenceCall& call);
void scan(const ReferenceCall& call);
void histogram(const ReferenceCall& call);
void branchByThread(const ReferenceCall& call);
void branchByWarp(const ReferenceCall& call);

}  // namespace launchscope::course
