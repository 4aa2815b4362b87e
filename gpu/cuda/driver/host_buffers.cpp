#include "cuda/driver/host_buffers.h"

#include "support/parallel.h"

namespace launchscope::cuda {

void HostBuffers::load(const KernelInvocation& invocation) {
    const bool pinned = invocation.launch.memory != HostMemory::Pageable;
    slots_.resize(invocation.buffers.size());
    for (size_t i = 0; i < slots_.size(); ++i) {
        const KernelBuffer& buffer = invocation.buffers[i];
        Slot& slot = slots_[i];
        slot.source = buffer.initial.array->data();
        slot.destination = nullptr;
        if (pinned && buffer.input) {
            if (slot.pinnedFrom.lock() != buffer.initial.array) {
                slot.pinnedFrom.reset();
                slot.pinnedSource.reserve(buffer.bytes());
                copyInParallel(slot.pinnedSource.data(), slot.source, buffer.bytes());
                slot.pinnedFrom = buffer.initial.array;
            }
            slot.source = slot.pinnedSource.data();
        }
        if (pinned && buffer.output) {
            slot.pinnedDestination.reserve(buffer.bytes());
            slot.destination = slot.pinnedDestination.data();
        } else if (buffer.output) {
            auto& array = slot.pageableDestination;
            if (!array || array->bytes() != buffer.bytes())
                array = std::make_unique<HostArray>(buffer.bytes());
            slot.destination = array->data();
        }
    }
    restore(invocation);
}

void HostBuffers::restore(const KernelInvocation& invocation) {
    for (size_t i = 0; i < slots_.size(); ++i) {
        const KernelBuffer& buffer = invocation.buffers[i];
        if (buffer.output)
            copyInParallel(slots_[i].destination, buffer.initial.array->data(), buffer.bytes());
    }
}

CUdeviceptr HostBuffers::getMappedAddress(size_t buffer) const {
    const Slot& slot = slots_[buffer];
    return (slot.destination != nullptr ? slot.pinnedDestination : slot.pinnedSource).getDeviceAddress();
}

}  // namespace launchscope::cuda
