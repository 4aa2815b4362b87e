#pragma once

#include <optional>
#include <stop_token>

#include "analysis/inferred_arguments.h"
#include "data/launch_result.h"
#include "execution/execution_result.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

/// Adds the trace, findings and verdict to `result`, whose request, launch and kernel must be set. `expected`
/// is the reference for the first output buffer. Both back ends use this, so their findings agree.
LaunchResult analyseExecution(LaunchResult result, const KernelInvocation& invocation,
                              ExecutionResult execution, const std::optional<TypedArray>& expected,
                              const CheckPolicy& policy, const std::stop_token& stop);

/// Whether the kernel may run without instrumentation: it finished with no invalid access, race or trap, not
/// even one that is only a warning.
bool canRunUninstrumented(const LaunchResult& result);

}  // namespace launchscope
