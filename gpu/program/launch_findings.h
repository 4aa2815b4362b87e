#pragma once

#include "program/launch_binding.h"

namespace launchscope::program {

/// Adds the findings of the analysed launch `result`, which is the program's latest, to the program's. Where
/// the host code is their cause, they name it.
void reportLaunchFindings(Session& session, const KernelRecord& kernel, const BoundLaunch& launch,
                          const LaunchResult& result);

/// Returns whether `finding` says that the grid covers too few elements. Any other unwritten element is no
/// fault of one launch, since a later launch may write it, or nothing may read it.
bool isCausedByGrid(const Finding& finding);

/// Returns the error that a GPU reports for `faults`. It does not detect an overrun that stays near its
/// buffer.
cudaError_t predictLaunchError(const std::vector<Fault>& faults);

}  // namespace launchscope::program
