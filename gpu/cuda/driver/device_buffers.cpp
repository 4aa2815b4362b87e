#include "cuda/driver/device_buffers.h"

#include <atomic>
#include <utility>

#include "support/parallel.h"

namespace launchscope::cuda {
namespace {

constexpr size_t kStagingChunkBytes = size_t{8} << 20;

/// Below this size, the driver's own staging is faster than waking worker threads.
constexpr size_t kMinStagedBytes = size_t{1} << 20;

bool areEqualInParallel(const std::byte* left, const std::byte* right, uint64_t bytes) {
    std::atomic<bool> equal = true;
    parallelForChunks(bytes, kBytesPerChunk, {}, [&](IndexRange range) {
        if (std::memcmp(left + range.begin, right + range.begin, range.size()) != 0) equal = false;
    });
    return equal;
}

}  // namespace

uint64_t DeviceBuffers::computeRequiredBytes(const KernelInvocation& invocation) {
    uint64_t bytes = 0;
    for (const KernelBuffer& buffer : invocation.buffers)
        bytes += buffer.bytes() * (buffer.input && buffer.output ? 2 : 1);
    return bytes;
}

uint64_t DeviceBuffers::getAllocatedBytes() const {
    uint64_t bytes = 0;
    for (const Slot& slot : slots_) bytes += slot.memory.bytes() + slot.initialCopy.bytes();
    return bytes;
}

void DeviceBuffers::load(const KernelInvocation& invocation, const std::stop_token& stop) {
    slots_.resize(invocation.buffers.size());
    for (size_t i = 0; i < slots_.size(); ++i) {
        const KernelBuffer& buffer = invocation.buffers[i];
        Slot& slot = slots_[i];
        if (slot.uploadedArray.lock() == buffer.initial.array && slot.isWritten == buffer.output) continue;
        slot.uploadedArray.reset();
        slot.isWritten = buffer.output;
        slot.memory.resize(buffer.bytes());
        slot.initialCopy.resize(buffer.input && buffer.output ? buffer.bytes() : 0);
        if (buffer.input) {
            upload((buffer.output ? slot.initialCopy : slot.memory).getAddress(), *buffer.initial.array,
                   stop);
        } else {
            slot.memory.zero();
        }
        slot.uploadedArray = buffer.initial.array;
    }
}

void DeviceBuffers::restore() const {
    for (const Slot& slot : slots_) {
        if (slot.initialCopy.bytes() != 0) {
            LAUNCHSCOPE_CU(cuMemcpyDtoDAsync, slot.memory.getAddress(), slot.initialCopy.getAddress(),
                           slot.memory.bytes(), nullptr);
        } else if (slot.isWritten) {
            slot.memory.zero();
        }
    }
}

std::byte* DeviceBuffers::getStagingHalf(size_t chunk) {
    staging_.reserve(2 * kStagingChunkBytes);
    return staging_.data() + chunk % 2 * kStagingChunkBytes;
}

void DeviceBuffers::upload(CUdeviceptr destination, const HostArray& source, const std::stop_token& stop) {
    if (source.bytes() < kMinStagedBytes) {
        LAUNCHSCOPE_CU(cuMemcpyHtoD, destination, source.data(), source.bytes());
        return;
    }
    for (size_t chunk = 0, offset = 0; offset < source.bytes(); ++chunk, offset += kStagingChunkBytes) {
        throwIfStopped(stop);
        const size_t bytes = std::min(kStagingChunkBytes, source.bytes() - offset);
        halfCopied_[chunk % 2].wait();
        copyInParallel(getStagingHalf(chunk), source.data() + offset, bytes);
        LAUNCHSCOPE_CU(cuMemcpyHtoDAsync, destination + offset, getStagingHalf(chunk), bytes, nullptr);
        halfCopied_[chunk % 2].record();
    }
}

std::shared_ptr<const HostArray> DeviceBuffers::download(size_t buffer,
                                                         const std::shared_ptr<const HostArray>& likely,
                                                         const std::stop_token& stop) {
    auto array = std::make_shared<HostArray>(slots_[buffer].memory.bytes());
    if (array->bytes() < kMinStagedBytes) {
        LAUNCHSCOPE_CU(cuMemcpyDtoH, array->data(), getAddress(buffer), array->bytes());
        return array;
    }
    const size_t chunkCount = divideRoundingUp(array->bytes(), kStagingChunkBytes);
    const auto getChunkBytes = [&](size_t chunk) {
        return std::min(kStagingChunkBytes, array->bytes() - chunk * kStagingChunkBytes);
    };
    const auto queueDownload = [&](size_t chunk) {
        LAUNCHSCOPE_CU(cuMemcpyDtoHAsync, getStagingHalf(chunk),
                       getAddress(buffer) + chunk * kStagingChunkBytes, getChunkBytes(chunk), nullptr);
        halfCopied_[chunk % 2].record();
    };
    bool matchesLikely = likely && likely->bytes() == array->bytes();
    queueDownload(0);
    for (size_t chunk = 0; chunk < chunkCount; ++chunk) {
        throwIfStopped(stop);
        if (chunk + 1 < chunkCount) queueDownload(chunk + 1);
        halfCopied_[chunk % 2].wait();
        const size_t offset = chunk * kStagingChunkBytes;
        if (matchesLikely &&
            areEqualInParallel(likely->data() + offset, getStagingHalf(chunk), getChunkBytes(chunk)))
            continue;
        if (std::exchange(matchesLikely, false)) copyInParallel(array->data(), likely->data(), offset);
        copyInParallel(array->data() + offset, getStagingHalf(chunk), getChunkBytes(chunk));
    }
    return matchesLikely ? likely : array;
}

}  // namespace launchscope::cuda
