#pragma once

#include "data/launch_result.h"
#include "execution/check_policy.h"
#include "execution/kernel_invocation.h"
#include "source/contents.h"
#include "source/sizes.h"

namespace launchscope::source {

/// A user's kernel with all arguments determined. The invocation's buffers have no contents yet.
struct FilePlan {
    KernelInvocation invocation;
    KernelInfo kernel;
    std::vector<ContentsSpec> contents;  ///< One for each buffer.
    CheckPolicy policy;
    FileComparison comparison;
    std::optional<uint64_t> sharedMemoryOptIn;  ///< As HostValues::findSharedMemoryOptIn returns it.
};

/// Throws InputError for an argument that cannot be used.
FilePlan planFile(CompiledFile& file, const Request& request);

}  // namespace launchscope::source
