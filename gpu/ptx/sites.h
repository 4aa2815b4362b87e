#pragma once

#include "ptx/kernel.h"

namespace launchscope::ptx {

/// Sets the kernel's access sites, their iteration counters, and each parameter's access flags.
void findAccessSites(Kernel& kernel);

}  // namespace launchscope::ptx
