#pragma once

#include <stop_token>

#include "cuda/timing/pipeline.h"
#include "data/stream_timeline.h"

namespace launchscope::cuda {

/// Runs the whole pipeline once to warm it and once more to record it: with CUPTI, or else with CUDA events.
StreamTimeline recordTimeline(const Pipeline& pipeline, const std::stop_token& stop);

/// Records an event before and after each operation. An interval then includes any wait for a free engine.
StreamTimeline recordWithEvents(const Pipeline& pipeline, const std::stop_token& stop);

}  // namespace launchscope::cuda
