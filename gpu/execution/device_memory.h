#pragma once

#include <map>
#include <span>

#include "data/program_run.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

using AllocationId = uint32_t;

/// The contents of device allocations between launches.
///
/// Contents are immutable snapshots on the host, and a write replaces the snapshot. A LaunchResult can
/// therefore keep the values that its launch saw, and either back end can run the next launch. The CUDA back
/// end uploads a snapshot only if the GPU does not hold it yet.
class DeviceMemory {
public:
    /// Returns the ID of a new, zero-filled allocation. IDs count from 0, and are never reused.
    AllocationId allocate(const Allocation& allocation);

    // These throw std::out_of_range if `id` is not allocated, or if the bytes exceed the allocation.

    void free(AllocationId id);
    void copyFromHost(AllocationId id, uint64_t byteOffset, std::span<const std::byte> source);
    void copyToHost(std::span<std::byte> destination, AllocationId id, uint64_t byteOffset) const;

    /// Returns the contents for changing them, until the next call. They are copied first if a snapshot
    /// shares them.
    std::span<std::byte> getWritableBytes(AllocationId id);

    /// Returns the allocation and its current contents as a kernel's input buffer.
    const KernelBuffer& getBuffer(AllocationId id) const { return buffers_.at(id); }
    void replaceContents(AllocationId id, TypedArray contents) {
        buffers_.at(id).initial = std::move(contents);
    }

private:
    std::map<AllocationId, KernelBuffer> buffers_;
    AllocationId nextId_ = 0;
};

}  // namespace launchscope
