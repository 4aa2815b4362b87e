#pragma once

#include <string>

#include "cuda/driver/kernel_cache.h"
#include "cuda/timing/timing_pass.h"
#include "data/block_timeline.h"

namespace launchscope::cuda {

/// Returns the kernel's PTX without printf, and with each block recording its multiprocessor, start time and
/// end time. It has one extra parameter: the address of the segment's BlockRecords.
std::string instrumentBlockTiming(const ptx::Kernel& kernel);

class BlocksPass {
public:
    /// `registers` is the original kernel's register count. The instrumented kernel is limited to it, to keep
    /// the same occupancy.
    BlockTimeline run(const Pipeline& pipeline, const TimingPass& timing, int registers);

private:
    struct BlockTimedKernel : UninstrumentedKernel {
        BlockTimedKernel(const ptx::Kernel& kernel, unsigned registers)
            : UninstrumentedKernel(kernel, instrumentBlockTiming(kernel), registers) {}
    };

    KernelCache<BlockTimedKernel> kernels_;
    DeviceAllocation records_;
};

}  // namespace launchscope::cuda
