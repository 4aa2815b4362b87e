#pragma once

#include <expected>
#include <string>

#include "data/launch_result.h"
#include "execution/gpu_times.h"
#include "timing_model/kernel_cost.h"

namespace launchscope::model {

/// `invocation` must be that of `result`, whose kernel information must be set.
ModelInput makeModelInput(const KernelInvocation& invocation, const LaunchResult& result,
                          const Device& device);

/// Returns the modelled times of a traced launch, from its request's profile or else the built-in one.
std::expected<GpuTimes, NoGpuTimesReason> modelGpuTimes(const KernelInvocation& invocation,
                                                        const LaunchResult& result);

}  // namespace launchscope::model
