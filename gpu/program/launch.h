#pragma once

#include "program/launch_binding.h"

namespace launchscope::program {

struct LaunchConfiguration {
    Dim3 grid;
    Dim3 block;
    uint64_t sharedBytes = 0;
    uint64_t stream = 0;  ///< The handle.
};

/// Validates, runs and checks one launch. Throws ApiFailure if CUDA would reject it.
void launchKernel(Session& session, KernelRecord& kernel, const LaunchConfiguration& configuration,
                  const std::vector<ValueArgument>& arguments);

/// Returns the kernel's registers and static shared memory on the session's device, if it can be assembled.
const std::optional<KernelResources>& getKernelResources(Session& session, KernelRecord& kernel);

}  // namespace launchscope::program
