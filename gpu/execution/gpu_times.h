#pragma once

#include <memory>

#include "data/block_timeline.h"
#include "data/device.h"
#include "data/stream_timeline.h"

namespace launchscope {

/// The GPU times of one launch, whether measured, recorded or modelled.
struct GpuTimes {
    Device device;
    Timings timings;                                ///< The CPU times are not set.
    std::shared_ptr<const StreamTimeline> streams;  ///< Null unless timelines were requested.
    std::shared_ptr<const BlockTimeline> blocks;    ///< Also null for more than kMaxTimelineBlocks.
};

}  // namespace launchscope
