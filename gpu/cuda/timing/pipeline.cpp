#include "cuda/timing/pipeline.h"

#include "execution/binding.h"
#include "execution/operations.h"

namespace launchscope::cuda {

Pipeline::Pipeline(const KernelInvocation& invocation, const UninstrumentedKernel& kernel,
                   const DeviceBuffers& device, HostBuffers& host, std::span<const Stream> streams)
    : invocation_(invocation),
      kernel_(kernel),
      device_(device),
      host_(host),
      streams_(streams),
      operations_(planOperations(invocation)) {
    for (uint32_t i = 0; i < invocation.launch.segments; ++i) {
        const Segment segment = invocation.launch.segment(i);
        residentParameters_.push_back(packKernelParameters(
            invocation, segment, [&](size_t buffer) { return device.getAddress(buffer); }));
        if (invocation.launch.memory != HostMemory::Mapped) continue;
        mappedParameters_.push_back(packKernelParameters(
            invocation, segment, [&](size_t buffer) { return host.getMappedAddress(buffer); }));
    }
}

void Pipeline::restoreDevice() const {
    device_.restore();
    kernel_.restoreVariables();
}

void Pipeline::reset() const {
    restoreDevice();
    LAUNCHSCOPE_CU(cuCtxSynchronize);
    // A download overwrites its whole destination, so only a kernel on mapped memory can read the previous
    // pass's output.
    const auto isOutputRead = [&](size_t i) {
        return invocation_.buffers[i].output && mayReadBuffer(invocation_, i);
    };
    for (size_t i = 0; i < invocation_.buffers.size() && !mappedParameters_.empty(); ++i) {
        if (isOutputRead(i)) return host_.restore(invocation_);
    }
}

void Pipeline::launchSegment(uint32_t index, std::span<const std::byte> parameters) const {
    const Segment segment = invocation_.launch.segment(index);
    launchKernel(kernel_.getFunction(), segment.grid, segment.block, parameters, getStream(segment.stream),
                 invocation_.launch.sharedBytes);
}

void Pipeline::launchResident() const {
    for (uint32_t i = 0; i < residentParameters_.size(); ++i) launchSegment(i, residentParameters_[i]);
}

void Pipeline::issue(const Operation& operation) const {
    if (operation.kind == OperationKind::Kernel) {
        return launchSegment(
            operation.segment,
            (mappedParameters_.empty() ? residentParameters_ : mappedParameters_)[operation.segment]);
    }
    const uint64_t offset = getCopyByteOffset(invocation_, operation);
    const CUdeviceptr deviceAddress = device_.getAddress(operation.buffer) + offset;
    const bool blocking = invocation_.launch.blocking();
    if (operation.kind == OperationKind::Upload) {
        const std::byte* source = host_.getSource(operation.buffer) + offset;
        if (blocking) return LAUNCHSCOPE_CU(cuMemcpyHtoD, deviceAddress, source, operation.bytes);
        return LAUNCHSCOPE_CU(cuMemcpyHtoDAsync, deviceAddress, source, operation.bytes,
                              getStream(operation.stream));
    }
    std::byte* destination = host_.getDestination(operation.buffer) + offset;
    if (blocking) return LAUNCHSCOPE_CU(cuMemcpyDtoH, destination, deviceAddress, operation.bytes);
    LAUNCHSCOPE_CU(cuMemcpyDtoHAsync, destination, deviceAddress, operation.bytes,
                   getStream(operation.stream));
}

}  // namespace launchscope::cuda
