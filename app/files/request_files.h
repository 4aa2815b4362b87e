#pragma once

#include "data/request.h"
#include "export/output_paths.h"

namespace launchscope {

/// Returns the files that `request` was read from: its sources, headers, data and input files and device
/// profile.
Paths listInputPaths(const Request& request);

}  // namespace launchscope
