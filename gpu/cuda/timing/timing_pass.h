#pragma once

#include <stop_token>

#include "cuda/timing/pipeline.h"
#include "data/device.h"
#include "execution/sampler.h"

namespace launchscope::cuda {

/// Times a pipeline end to end, and its kernels and copies separately.
class TimingPass {
public:
    explicit TimingPass(const Device& device);

    /// Queues a reset of the outputs and a flush of the L2 cache, which must precede each kernel sample.
    void prepareKernels(const Pipeline& pipeline) const;

    /// Calls `launchAll`, which queues `launchCount` kernels, while a blocking kernel stalls the device. This
    /// excludes the host's launch latency. Returns the milliseconds between events around the kernels. Must
    /// not be used for a kernel that calls printf.
    double timeWithBlockingKernel(uint32_t launchCount, const std::function<void()>& launchAll) const;

    Timing timeKernels(const Pipeline& pipeline, bool includesPrintf, const std::stop_token& stop,
                       const StoppingRule& rule) const;

    /// Returns nullopt if the pipeline has no copy of `kind`.
    std::optional<Timing> timeCopies(const Pipeline& pipeline, OperationKind kind,
                                     const std::stop_token& stop, const StoppingRule& rule) const;

    static Timing timeEndToEnd(const Pipeline& pipeline, const std::stop_token& stop,
                               const StoppingRule& rule);

private:
    double timeBetweenEvents(const std::function<void()>& issue) const;

    Module gateModule_;
    CUfunction gate_;
    PinnedMemory gateOpen_;
    DeviceAllocation cacheFlushBuffer_;
    Event before_, after_;
};

}  // namespace launchscope::cuda
