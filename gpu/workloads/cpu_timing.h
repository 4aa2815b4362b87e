#pragma once

#include <stop_token>

#include "data/timing.h"
#include "execution/kernel_invocation.h"
#include "execution/sampler.h"
#include "workloads/workload.h"

namespace launchscope {

struct CpuTimes {
    Timing serial;
    std::optional<Timing> parallel;  ///< Empty if the reference cannot run in parallel.
};

/// Times the reference on one thread and on all cores, with warm caches.
CpuTimes timeOnCpu(const Reference& reference, const KernelInvocation& invocation,
                   const std::stop_token& stop, const StoppingRule& rule = {});

}  // namespace launchscope
