#pragma once

#include <string>
#include <vector>

#include "data/finding.h"
#include "execution/kernel_invocation.h"

namespace launchscope::cuda {

/// Identifies the fault that one FaultRecord counts.
struct FaultSource {
    FindingKind kind = FindingKind::OutOfBounds;
    uint32_t instruction = 0;
    uint32_t region = 0;  ///< Set only for a memory fault.
};

/// A kernel in which the recorder checks every access, and every loop can be stopped. It has one extra
/// parameter: the ID of the segment's first thread. The PTX depends on which parameters are buffers, but not
/// on their sizes.
struct InstrumentedKernel {
    std::string ptx;
    std::vector<FaultSource> faults;
    bool hasLoops = false;
};

/// Throws InputError for an instruction whose memory accesses cannot be checked.
InstrumentedKernel instrumentKernel(const KernelInvocation& invocation);

}  // namespace launchscope::cuda
