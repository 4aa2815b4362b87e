#pragma once

#include <vector>

#include "execution/gpu_times.h"
#include "serialization/recording.h"

namespace launchscope {

/// Returns the recordings in resources/recordings: the times of the lessons' launches on a real GPU, without
/// traces.
const std::vector<Recording>& getBuiltInRecordings();

/// Returns the times of the built-in recording of the same launch and kernel, if there is one.
std::optional<GpuTimes> findRecordedTimes(const LaunchResult& result);

/// Returns the built-in recording of exactly this sweep, or null.
const Sweep* findRecordedSweep(const SweepPlan& plan);

}  // namespace launchscope
