#pragma once

#include <functional>
#include <optional>
#include <span>

#include "cuda/instrumentation/trace_pass.h"
#include "cuda/timing/blocks_pass.h"
#include "execution/backend.h"
#include "execution/gpu_times.h"

namespace launchscope::cuda {

struct MeasurementOptions {
    uint64_t printfCallCount = 0;  ///< From the trace pass.
    bool recordsTimelines = true;
};

struct GpuMeasurement {
    GpuTimes times;
    KernelResources resources;  ///< As reported by the driver for the assembled kernel.
};

/// Owns one device's context and the modules and buffers that persist between runs. All calls throw
/// CudaError, and must come from the thread that constructed it.
class CudaBackend final : public Backend {
public:
    explicit CudaBackend(const Device& device);

    const Device& getDevice() const { return device_; }

    /// Throws InputError if `invocation` does not fit in device memory. Its buffers need no contents yet.
    void requireMemory(const KernelInvocation& invocation);

    ExecutionResult execute(const KernelInvocation& invocation, const TaskControl& control,
                            const std::optional<TypedArray>& likelyOutput) override;
    double getLastTraceMs() const { return trace_.getDeviceMs(); }

    /// Times the launch that was just executed, without instrumentation, so the trace must have proved it
    /// safe. Calls `onTimelines` with the partial measurement as soon as it has the timelines.
    GpuMeasurement measureLaunch(const KernelInvocation& invocation, const MeasurementOptions& options,
                                 const TaskControl& control,
                                 const std::function<void(const GpuMeasurement&)>& onTimelines);

    /// Returns the contents of `buffer` that the last end-to-end pass of measureLaunch() downloaded.
    const std::byte* getMeasuredOutput(size_t buffer) const { return host_.getDestination(buffer); }

private:
    const UninstrumentedKernel& getKernelForTiming(const KernelInvocation& invocation, bool includesPrintf);
    GpuTimes recordTimelines(const Pipeline& pipeline, int registerCount, const TaskControl& control);

    Device device_;
    Context context_;  ///< Declared first, so that it outlives the resources below.
    DeviceBuffers buffers_;
    HostBuffers host_;
    std::vector<Stream> streams_;
    TracePass trace_;
    TimingPass timing_;
    BlocksPass blocks_;
    KernelCache<UninstrumentedKernel> originalKernels_;
    KernelCache<UninstrumentedKernel> kernelsWithoutPrintf_;
};

}  // namespace launchscope::cuda
