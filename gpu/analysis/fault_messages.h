#pragma once

#include <string>

#include "data/finding.h"
#include "execution/execution_result.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

/// Returns "out[5]" or "out[5] to out[7]".
std::string formatElementRange(const std::string& buffer, int64_t first, int64_t last);

/// Returns a finding whose message is a clause without a full stop.
Finding describeFault(const KernelInvocation& invocation, const Fault& fault);

}  // namespace launchscope
