#pragma once

#include <vector>

#include "data/finding.h"
#include "data/trace.h"
#include "execution/execution_result.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

/// Returns one finding for each kind and buffer. Each message is a clause without a full stop, which
/// explainCause completes. Unwritten elements are reported only if the run is `complete`.
std::vector<Finding> createFindings(const KernelInvocation& invocation, const Trace& trace,
                                    const std::vector<Fault>& faults, bool complete);

}  // namespace launchscope
