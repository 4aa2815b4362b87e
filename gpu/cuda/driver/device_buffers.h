#pragma once

#include <array>
#include <memory>
#include <stop_token>
#include <vector>

#include "cuda/driver/handles.h"
#include "execution/kernel_invocation.h"

namespace launchscope::cuda {

/// An invocation's buffers on the device. They persist between runs, and an input is uploaded only if its
/// host array has been replaced.
class DeviceBuffers {
public:
    static uint64_t computeRequiredBytes(const KernelInvocation& invocation);
    uint64_t getAllocatedBytes() const;
    void release() { slots_.clear(); }

    void load(const KernelInvocation& invocation, const std::stop_token& stop);

    /// Queues a reset of every writable buffer to its initial contents, so that an earlier correct output
    /// cannot hide an undersized grid.
    void restore() const;

    CUdeviceptr getAddress(size_t buffer) const { return slots_[buffer].memory.getAddress(); }

    /// Returns `likely` itself if it is not null and a large buffer equals it: comparing is much faster than
    /// page-faulting a new array.
    std::shared_ptr<const HostArray> download(size_t buffer, const std::shared_ptr<const HostArray>& likely,
                                              const std::stop_token& stop);

private:
    struct Slot {
        DeviceAllocation memory;
        DeviceAllocation initialCopy;  ///< The initial contents of an input that is written too.
        std::weak_ptr<const HostArray> uploadedArray;
        bool isWritten = false;
    };

    void upload(CUdeviceptr destination, const HostArray& source, const std::stop_token& stop);
    std::byte* getStagingHalf(size_t chunk);

    std::vector<Slot> slots_;

    /// The driver stages a pageable copy with one thread. Double buffering with all cores saturates the bus.
    PinnedMemory staging_;
    std::array<Event, 2> halfCopied_;
};

}  // namespace launchscope::cuda
