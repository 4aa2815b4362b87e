#pragma once

#include <memory>
#include <stop_token>

#include "workloads/workload.h"

namespace launchscope {

/// Runs a CPU reference on an invocation's inputs. It owns the output, which starts as zeros.
class ReferenceRun {
public:
    ReferenceRun(const Reference& reference, const KernelInvocation& invocation);

    /// Returns the number of elements that the ranges must cover.
    uint64_t getElementCount() const;

    /// Computes `range` on this thread. Returns early if `stop` is requested.
    void compute(IndexRange range, const std::stop_token& stop);

    /// Computes all elements, in parallel if possible. Throws Cancelled.
    TypedArray finish(const std::stop_token& stop) &&;

private:
    const Reference& reference_;
    const KernelInvocation& invocation_;
    std::shared_ptr<HostArray> output_;
    uint64_t chunkSize_;  ///< Elements between stop checks: well under 1 ms of work.
};

}  // namespace launchscope
