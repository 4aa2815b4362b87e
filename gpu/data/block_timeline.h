#pragma once

#include <cstdint>
#include <vector>

#include "data/timing.h"

namespace launchscope {

/// Where and when a block ran, in microseconds from the first block's start.
struct BlockRun {
    float begin = 0;
    float end = 0;
    uint32_t multiprocessor = 0;
};

/// When and where each block ran, in a pass without copies.
struct BlockTimeline {
    std::vector<BlockRun> blocks;  ///< By block number, through all segments.
    uint32_t multiprocessors = 0;
    double clockStepUs = 0;  ///< The observed resolution of the device's timer, or 0 for a modelled timeline.
    TimeSource source = TimeSource::Measured;
};

}  // namespace launchscope
