#pragma once

#include <string>
#include <string_view>

#include "data/launch.h"
#include "support/format.h"

namespace launchscope {

/// "1,024" or "16x16", which parseDim3 reads back.
std::string formatSize(const Dim3& size);

/// As many coordinates as `within` has dimensions: "3" or "(3, 1)".
std::string formatPosition(const Dim3& position, const Dim3& within);

/// "thread 17 of block 3", with the segment where there are several.
std::string describeThread(const Launch& launch, ThreadId thread);

/// "add<<<4, 256, 0, stream>>>"
std::string formatLaunchLine(std::string_view kernel, const Launch& launch);

}  // namespace launchscope
