#pragma once

#include "data/kernel_file.h"

namespace launchscope {

/// Replaces the headers of `file` with those that its active #include directives name, given its macros and
/// its origin. A header that cannot be read, or that IncludePolicy forbids, is listed in `headerErrors`.
void readHeaders(KernelFile& file);

}  // namespace launchscope
