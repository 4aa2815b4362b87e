#pragma once

#include <optional>
#include <span>

#include "execution/device_memory.h"
#include "execution/execution_result.h"
#include "support/task_control.h"

namespace launchscope {

/// Runs kernels with every access checked and traced: the interpreter, or a GPU.
class Backend {
public:
    virtual ~Backend() = default;

    /// Runs a valid launch on the initial contents of its buffers, which stay unchanged. If a buffer's result
    /// equals `likelyOutput`, the back end may return that array in place of a copy. Throws Cancelled and
    /// InputError.
    virtual ExecutionResult execute(const KernelInvocation& invocation, const TaskControl& control,
                                    const std::optional<TypedArray>& likelyOutput) = 0;

    /// Runs a valid launch whose buffers are the distinct `allocations` of `memory`, and stores their results
    /// there. BufferArgument::buffer is an index into `allocations`. If this throws, `memory` is unchanged.
    ExecutionResult launch(KernelInvocation invocation, std::span<const AllocationId> allocations,
                           DeviceMemory& memory, const TaskControl& control);
};

}  // namespace launchscope
