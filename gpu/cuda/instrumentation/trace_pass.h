#pragma once

#include "cuda/driver/device_buffers.h"
#include "cuda/driver/kernel_cache.h"
#include "cuda/instrumentation/instrumenter.h"
#include "cuda/instrumentation/regions.h"
#include "data/device.h"
#include "execution/execution_result.h"
#include "support/task_control.h"

namespace launchscope::cuda {

/// Runs an instrumented kernel and records its accesses. The kernel cannot cause a device fault or run past
/// the deadline.
class TracePass {
public:
    explicit TracePass(const Device& device);

    static uint64_t computeRequiredBytes(const KernelInvocation& invocation);
    uint64_t getAllocatedBytes() const {
        return shadow_.getAllocatedBytes() + idle_.bytes() + prints_.bytes();
    }
    void release();

    /// `buffers` must have been loaded with `invocation`.
    ExecutionResult run(const KernelInvocation& invocation, DeviceBuffers& buffers,
                        const TaskControl& control, const std::optional<TypedArray>& expected);

    /// Returns the device time of the last run: the instrumented kernels and the compaction of their records.
    double getDeviceMs() const { return endEvent_.getElapsedMsSince(startEvent_) + shadow_.getCollectMs(); }

private:
    struct LoadedKernel {
        explicit LoadedKernel(const KernelInvocation& invocation);

        InstrumentedKernel instrumented;
        Module module;
        CUfunction function;
    };

    Control prepareRun(const KernelInvocation& invocation, const LoadedKernel& loaded, const ShadowPlan& plan,
                       const DeviceBuffers& buffers);
    void uploadVariables(const KernelInvocation& invocation, Control& settings);
    Status launchSegments(const KernelInvocation& invocation, const LoadedKernel& loaded,
                          const Control& settings, const TaskControl& control);
    void waitOrCancel(const std::stop_token& stop);

    uint64_t deadlineNs_;
    KernelCache<LoadedKernel> kernels_;
    ShadowMemory shadow_;
    DeviceAllocation status_;  ///< The Status, and then the fault records.
    DeviceAllocation variables_;
    DeviceAllocation idle_;
    DeviceAllocation prints_;
    Stream cancelStream_;
    PinnedMemory cancelFlag_;
    Event startEvent_, endEvent_;
};

}  // namespace launchscope::cuda
