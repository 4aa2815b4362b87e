#pragma once

#include <memory>

#include "source/file_cache.h"
#include "workloads/workload_cache.h"

namespace launchscope {

struct Caches {
    WorkloadCache workloads;
    source::FileCache files;
};

/// A request, resolved into a launch that has not run yet.
struct LaunchPlan {
    LaunchResult result;  ///< With its request, launch, kernel and notices.
    KernelInvocation
        invocation;  ///< Its buffers have no contents yet, so their memory needs can be checked first.
    CheckPolicy policy;
    std::optional<uint64_t> sharedMemoryOptIn;
    const Reference* reference = nullptr;  ///< Null for a user's kernel.
    bool isModelled = false;               ///< The timing model covers the kernel.
};

struct LaunchData {
    KernelInvocation invocation;         ///< With the contents of its buffers.
    std::optional<TypedArray> expected;  ///< The expected values of the first output.
};

/// The source of a request's launch: a built-in workload, a user's file or a program's launch. All that
/// differs between them is here.
class KernelProvider {
public:
    virtual ~KernelProvider() = default;

    const LaunchPlan& getPlan() const { return plan_; }

    virtual LaunchData makeData(const std::stop_token& stop) = 0;

    /// Returns `findings` with what the provider knows about them, such as a faulty workload's known bug.
    virtual std::vector<Finding> reviewFindings(std::vector<Finding> findings) const { return findings; }

    /// Assembles the kernel for an `architecture` that KernelInfo::resources lacks. Returns nothing for a
    /// built-in kernel, which the build has assembled. Throws InputError.
    virtual std::optional<KernelResources> queryResources(int /*architecture*/,
                                                          const std::stop_token& /*stop*/) {
        return std::nullopt;
    }

protected:
    LaunchPlan plan_;
};

/// Compiles a user's file if necessary. `caches` must outlive the provider. Throws InputError and Cancelled.
std::unique_ptr<KernelProvider> makeKernelProvider(Caches& caches, const Request& request,
                                                   const std::stop_token& stop);

}  // namespace launchscope
