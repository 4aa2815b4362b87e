#include "execution/device_memory.h"

#include <stdexcept>

#include "support/parallel.h"
#include "support/text.h"

namespace launchscope {
namespace {

void requireByteRange(const KernelBuffer& buffer, uint64_t byteOffset, uint64_t byteCount) {
    if (byteOffset <= buffer.bytes() && byteCount <= buffer.bytes() - byteOffset) return;
    throw std::out_of_range(formatText("A copy of {} bytes at offset {} exceeds {}, which has {} bytes.",
                                       byteCount, byteOffset, buffer.name, buffer.bytes()));
}

}  // namespace

AllocationId DeviceMemory::allocate(const Allocation& allocation) {
    KernelBuffer buffer{.name = allocation.name, .shape = allocation.shape, .initial = {allocation.type}};
    buffer.initial.array = std::make_shared<HostArray>(buffer.bytes(), HostArray::Start::Zeros);
    buffers_.emplace(nextId_, std::move(buffer));
    return nextId_++;
}

void DeviceMemory::free(AllocationId id) {
    if (buffers_.erase(id) == 0) throw std::out_of_range(formatText("Allocation {} does not exist.", id));
}

void DeviceMemory::copyFromHost(AllocationId id, uint64_t byteOffset, std::span<const std::byte> source) {
    requireByteRange(buffers_.at(id), byteOffset, source.size());
    copyInParallel(getWritableBytes(id).data() + byteOffset, source.data(), source.size());
}

std::span<std::byte> DeviceMemory::getWritableBytes(AllocationId id) {
    std::shared_ptr<const HostArray>& current = buffers_.at(id).initial.array;
    const bool isShared = current.use_count() > 1;
    // The CUDA back end identifies uploaded contents by their owner, so changed contents always get a new
    // one.
    const auto array = isShared ? std::make_shared<HostArray>(current->bytes())
                                : std::make_shared<HostArray>(std::move(const_cast<HostArray&>(*current)));
    if (isShared) copyInParallel(array->data(), current->data(), array->bytes());
    current = array;
    return array->as<std::byte>();
}

void DeviceMemory::copyToHost(std::span<std::byte> destination, AllocationId id, uint64_t byteOffset) const {
    const KernelBuffer& buffer = buffers_.at(id);
    requireByteRange(buffer, byteOffset, destination.size());
    copyInParallel(destination.data(), buffer.initial.array->data() + byteOffset, destination.size());
}

}  // namespace launchscope
