#pragma once

#include "data/finding.h"
#include "data/launch_result.h"

namespace launchscope {

/// Completes the message of `finding`, with the cause if the launch and the trace show one, and sets its fix.
void explainCause(const LaunchResult& result, Finding& finding);

}  // namespace launchscope
