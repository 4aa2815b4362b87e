#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "data/program_run.h"
#include "execution/execution_result.h"
#include "execution/kernel_invocation.h"
#include "support/task_control.h"

namespace launchscope::program {

/// The GPU on which the engine runs a program's launches.
struct GpuAccess {
    Device device;
    /// Runs the launch with its checks, and sets the coverage. Returns nothing if the interpreter has to run
    /// it.
    std::function<std::optional<ExecutionResult>(const KernelInvocation&, CheckCoverage&)> execute;
};

struct RunSettings {
    Processor cpu;
    std::optional<GpuAccess> gpu;
    /// Receives unfinished snapshots: after the first launch, and then at growing intervals.
    std::function<void(const std::shared_ptr<const ProgramRun>&)> publish;
};

/// Builds the program of `request`, runs it, and serves and checks its CUDA calls. Throws SourceError,
/// InputError and Cancelled.
std::shared_ptr<const ProgramRun> runProgram(const Request& request, const RunSettings& settings,
                                             const TaskControl& control);

}  // namespace launchscope::program
