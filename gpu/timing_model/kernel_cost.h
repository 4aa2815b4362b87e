#pragma once

#include <cstdint>

#include "execution/kernel_invocation.h"
#include "metrics/occupancy.h"
#include "timing_model/profile.h"

namespace launchscope::model {

/// An element-wise kernel and its launch, without the buffers' contents.
struct ModelInput {
    KernelInvocation invocation;
    KernelResources resources;
    bool hasGridStrideLoop = false;  ///< The kernel has a grid-stride loop.

    uint64_t getBufferBytes() const;
};

enum class DataResidency { Memory, JustUploaded, Host };

/// In microseconds.
struct KernelCost {
    double duration = 0;             ///< On an otherwise idle device.
    double exclusive = 0;            ///< The part of `duration` that cannot overlap another kernel.
    double singleBlockDuration = 0;  ///< The duration of one block on an idle device.
    uint64_t residentBlocks = 1;     ///< The blocks that fit on the device at once.
};

KernelCost estimateKernelCost(const Profile& profile, const ModelInput& input, const Segment& segment,
                              DataResidency residency);

}  // namespace launchscope::model
