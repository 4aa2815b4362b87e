#pragma once

#include <vector>

#include "data/stream_timeline.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

/// Returns the host-to-device copies, launches and device-to-host copies of `invocation`, in issue order and
/// without times.
std::vector<Operation> planOperations(const KernelInvocation& invocation);

/// Returns the offset at which `copy` begins in its buffer.
uint64_t getCopyByteOffset(const KernelInvocation& invocation, const Operation& copy);

}  // namespace launchscope
