#pragma once

#include <optional>

#include "data/device.h"
#include "data/finding.h"
#include "data/launch.h"
#include "data/workload_info.h"
#include "execution/kernel_invocation.h"

namespace launchscope {

/// Completes `request` with the workload's defaults. Throws InputError if it exceeds a limit on elements,
/// streams or segments.
Launch planLaunch(const Request& request, const WorkloadInfo& workload);

/// Returns the largest square with at most `elements` elements.
Dim3 computeSquareShape(uint64_t elements);

/// Interprets `n` for a 2D kernel. A single number up to 4,096 is a square's side, and a larger one its
/// element count.
Dim3 toMatrixShape(const Dim3& n);

/// Returns the smallest 1D grid with at least `length` threads along x.
Dim3 computeGridSize(uint64_t length, const Dim3& block);

/// Returns an InvalidLaunch finding. `fixedRequest` is set where the fix is a launch setting.
Finding makeInvalidLaunchFinding(std::string message, std::string fix,
                                 std::optional<Request> fixedRequest = {});

/// Returns a finding if CUDA would reject `launch`. Otherwise throws InputError if it has more than
/// kMaxThreads threads.
std::optional<Finding> checkLaunch(const Request& request, const Launch& launch, const LaunchLimits& limits);

}  // namespace launchscope
