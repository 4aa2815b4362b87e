#pragma once

#include <span>
#include <vector>

#include "cuda/driver/device_buffers.h"
#include "cuda/driver/host_buffers.h"
#include "cuda/driver/uninstrumented_kernel.h"
#include "data/stream_timeline.h"

namespace launchscope::cuda {

/// Issues an invocation's copies and uninstrumented launches as a plain CUDA program would. All parameters
/// are packed beforehand, so that a timed interval contains only driver calls.
class Pipeline {
public:
    /// The arguments must outlive this object. `streams` must have at least as many streams as the launch
    /// uses.
    Pipeline(const KernelInvocation& invocation, const UninstrumentedKernel& kernel,
             const DeviceBuffers& device, HostBuffers& host, std::span<const Stream> streams);

    const KernelInvocation& getInvocation() const { return invocation_; }
    const std::vector<Operation>& getOperations() const { return operations_; }
    CUstream getStream(uint32_t stream) const {
        return invocation_.launch.blocking() ? nullptr : streams_[stream].get();
    }

    /// Queues a reset of all device memory that the kernel writes.
    void restoreDevice() const;

    /// Resets all memory that an end-to-end pass reads, and waits until the device is idle.
    void reset() const;

    void issue(const Operation& operation) const;

    /// Launches every segment on device memory, even if the launch uses mapped memory.
    void launchResident() const;
    const std::vector<std::byte>& getResidentParameters(uint32_t segment) const {
        return residentParameters_[segment];
    }

private:
    void launchSegment(uint32_t index, std::span<const std::byte> parameters) const;

    const KernelInvocation& invocation_;
    const UninstrumentedKernel& kernel_;
    const DeviceBuffers& device_;
    HostBuffers& host_;
    std::span<const Stream> streams_;
    std::vector<Operation> operations_;
    std::vector<std::vector<std::byte>> residentParameters_;
    std::vector<std::vector<std::byte>> mappedParameters_;  ///< Empty unless the memory is mapped.
};

}  // namespace launchscope::cuda
