#include "execution/operations.h"

#include <algorithm>

namespace launchscope {
namespace {

void addOperations(const KernelInvocation& invocation, OperationKind kind, const Segment& segment,
                   std::vector<Operation>& operations) {
    Operation operation{.kind = kind, .stream = segment.stream, .segment = segment.index};
    if (kind == OperationKind::Kernel) return operations.push_back(operation);
    if (invocation.launch.memory == HostMemory::Mapped) return;
    for (const KernelBuffer& buffer : invocation.buffers) {
        operation.bytes = invocation.launch.blocking() ? buffer.bytes()
                                                       : segment.length * getElementSize(buffer.initial.type);
        if (kind == OperationKind::Upload ? buffer.input : buffer.output) operations.push_back(operation);
        ++operation.buffer;
    }
}

}  // namespace

std::vector<Operation> planOperations(const KernelInvocation& invocation) {
    const Launch& launch = invocation.launch;
    const uint32_t batchSize = launch.order == IssueOrder::Breadth ? launch.streams : 1;
    std::vector<Operation> operations;
    for (uint32_t first = 0; first < launch.segments; first += batchSize) {
        for (const auto kind : {OperationKind::Upload, OperationKind::Kernel, OperationKind::Download}) {
            for (uint32_t i = first; i < std::min(first + batchSize, launch.segments); ++i)
                addOperations(invocation, kind, launch.segment(i), operations);
        }
    }
    return operations;
}

uint64_t getCopyByteOffset(const KernelInvocation& invocation, const Operation& copy) {
    return copy.segment * invocation.launch.segmentSize *
           getElementSize(invocation.buffers[copy.buffer].initial.type);
}

}  // namespace launchscope
