#pragma once

#include "data/launch_result.h"

namespace launchscope::ui {

/// Returns a request that runs the same launch, with the built-in kernel's source as a user's file.
Request convertToUserKernel(const LaunchResult& builtIn);

}  // namespace launchscope::ui
