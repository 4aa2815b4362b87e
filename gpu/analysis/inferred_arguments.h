#pragma once

#include "data/launch_result.h"
#include "execution/check_policy.h"

namespace launchscope {

/// Whether the global index of `thread` is at or beyond N, so that a bounds check should stop it.
bool isThreadOutOfRange(const LaunchResult& result, ThreadId thread);

/// Downgrades `finding` to a warning if it may result from an inferred argument, and appends that guess to
/// its message.
void downgradeIfInferred(const LaunchResult& result, const InferredArguments& inferred, Finding& finding);

}  // namespace launchscope
