#pragma once

#include "ptx/module.h"

namespace launchscope::ptx {

/// Inlines every call in `entry`. Arguments and results remain .param variables. Recursion is unrolled as
/// deeply as the instruction budget allows, and a deeper call traps.
Kernel inlineCalls(const Module& source, const Function& entry);

}  // namespace launchscope::ptx
