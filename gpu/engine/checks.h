#pragma once

#include <optional>

#include "data/launch_result.h"
#include "execution/execution_result.h"
#include "execution/kernel_invocation.h"
#include "support/task_control.h"

// The checks that the interpreter makes before a run on a GPU.

namespace launchscope {

struct PreflightResult {
    std::optional<ExecutionResult> execution;  ///< Empty if the interpreter ran no block.
    CheckCoverage coverage;
};

/// Interprets the launch or a sample of it, for the checks that a GPU cannot make. Throws InputError for a
/// kernel that could deadlock a warp and that the interpreter cannot run.
PreflightResult checkBeforeGpu(const KernelInvocation& invocation, bool isBuiltIn,
                               const TaskControl& control);

/// Returns whether the checks ended early, or found a warp deadlock or a divergent barrier.
bool mayHangGpu(const ExecutionResult& checks);

/// Returns the GPU's `execution` with the races, uninitialised reads and costs from `checks` added.
ExecutionResult mergeChecks(ExecutionResult checks, ExecutionResult execution);

/// Returns whether the output of an uninstrumented run, `measured`, equals the traced output. Allows for
/// float atomics that add in a different order.
bool matchesTracedOutput(const TracedBuffer& traced, const std::byte* measured);

}  // namespace launchscope
