#pragma once

#include <memory>
#include <vector>

#include "cuda/driver/handles.h"
#include "execution/kernel_invocation.h"

namespace launchscope::cuda {

/// The host buffers of a timed run, in the launch's kind of host memory. Pinning is slow, so pinned memory
/// persists between runs.
class HostBuffers {
public:
    void load(const KernelInvocation& invocation);

    /// Resets the outputs to their initial contents.
    void restore(const KernelInvocation& invocation);

    const std::byte* getSource(size_t buffer) const { return slots_[buffer].source; }
    std::byte* getDestination(size_t buffer) const { return slots_[buffer].destination; }

    /// Returns the device address of `buffer` in mapped memory.
    CUdeviceptr getMappedAddress(size_t buffer) const;

private:
    struct Slot {
        const std::byte* source = nullptr;
        std::byte* destination = nullptr;  ///< Null unless it is an output.
        PinnedMemory pinnedSource;
        std::weak_ptr<const HostArray> pinnedFrom;
        PinnedMemory pinnedDestination;
        std::unique_ptr<HostArray> pageableDestination;
    };

    std::vector<Slot> slots_;
};

}  // namespace launchscope::cuda
