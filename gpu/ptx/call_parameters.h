#pragma once

#include "ptx/kernel.h"

namespace launchscope::ptx {

/// Promotes the .param variables of inlined calls to registers, so that pointer provenance can be tracked. A
/// variable becomes local memory instead if its address is taken, or if its loads and stores differ in
/// layout.
void lowerCallParameters(Kernel& kernel);

}  // namespace launchscope::ptx
