#include "execution/backend.h"

#include "execution/binding.h"

namespace launchscope {

ExecutionResult Backend::launch(KernelInvocation invocation, std::span<const AllocationId> allocations,
                                DeviceMemory& memory, const TaskControl& control) {
    invocation.buffers.clear();
    for (size_t index = 0; index < allocations.size(); ++index) {
        invocation.buffers.push_back(memory.getBuffer(allocations[index]));
        invocation.buffers.back().output = mayWriteBuffer(invocation, index);
    }
    ExecutionResult result = execute(invocation, control, std::nullopt);
    for (size_t index = 0; index < allocations.size(); ++index)
        memory.replaceContents(allocations[index], result.buffers[index].values);
    return result;
}

}  // namespace launchscope
