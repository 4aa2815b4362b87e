#pragma once

#include <optional>

#include "data/block_timeline.h"
#include "data/stream_timeline.h"
#include "timing_model/kernel_cost.h"

namespace launchscope::model {

/// Simulates the end-to-end pass or, if `only` is set, the operations of that kind as the GPU timing runs
/// them.
StreamTimeline simulateStreams(const Profile& profile, const ModelInput& input,
                               std::optional<OperationKind> only = {});

/// Returns the upload, kernel, download and end-to-end times.
Timings predictTimes(const Profile& profile, const ModelInput& input);

/// Assigns the blocks of a kernel-only pass to the SMs, wave by wave.
BlockTimeline assignBlocksToSms(const Profile& profile, const ModelInput& input);

}  // namespace launchscope::model
