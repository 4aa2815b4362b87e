#pragma once

#include "data/launch.h"
#include "execution/check_policy.h"
#include "source/sizes.h"

namespace launchscope::source {

/// The host code's values with this run's sizes in place of those that it passes to the kernel.
HostValues makeResizedHostValues(const ArgumentBindings& bindings, const Sizes& sizes);

/// Returns the launch, and records in `inferred` whether its grid, block or shared memory is a guess.
Launch guessLaunch(const ArgumentBindings& bindings, const Sizes& sizes, InferredArguments& inferred);

/// Returns the value of a scalar argument that is a dimension.
uint64_t getSizeArgument(const ArgumentBindings& bindings, const Sizes& sizes, size_t kernelArgument);

}  // namespace launchscope::source
