#pragma once

#include <string>

#include "data/launch_result.h"

namespace launchscope {

/// Returns why `result` has no GPU times, or an empty string if it has them or they may still come.
std::string describeGpuTimingStatus(const LaunchResult& result);

/// Returns why `result` has a stream timeline but no SM timeline, or else an empty string.
std::string describeBlockTimelineStatus(const LaunchResult& result);

}  // namespace launchscope
