#pragma once

#include "data/block_log.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

/// Returns a function that logs a block on demand and caches the last log. The function is empty if the
/// interpreter cannot run the kernel.
BlockLogs makeBlockLogProvider(const std::shared_ptr<const KernelInvocation>& invocation);

}  // namespace launchscope
