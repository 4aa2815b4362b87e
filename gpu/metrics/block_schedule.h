#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "data/launch_result.h"

namespace launchscope {

/// Returns the first lane that is free at `begin`, and adds one if none is. `ends` holds each lane's end
/// time.
inline size_t assignLane(std::vector<double>& ends, double begin, double end) {
    const size_t lane = std::ranges::find_if(ends, [&](double free) { return free <= begin; }) - ends.begin();
    if (lane == ends.size()) ends.emplace_back();
    ends[lane] = end;
    return lane;
}

struct ScheduledBlock {
    float begin = 0;
    float end = 0;
    uint32_t block = 0;
    uint32_t wave = 0;  ///< The number of full waves that had started on its SM before it.
};

/// Blocks in order, of which no two overlap.
using BlockLane = std::vector<ScheduledBlock>;

/// A block timeline, sorted for drawing and summed up.
struct BlockSchedule {
    std::vector<std::vector<BlockLane>> lanes;  ///< By SM. All of the device's SMs are here.
    uint64_t blocks = 0;
    uint32_t multiprocessorsUsed = 0;
    uint32_t maxLaneCount = 0;  ///< The most blocks that were seen on one SM at once.
    uint32_t maxResidentBlocks =
        0;             ///< The number of blocks that fit on an SM, from the occupancy or else maxLaneCount.
    double waves = 0;  ///< One launch's grid over the blocks that fit on the device.
    double spanUs = 0;
    double tailUs = 0;  ///< From the last block's start to the end, while the SMs drain.
    double meanBlockUs = 0;
    TimeSource source = TimeSource::Measured;

    /// "8,192 blocks on 132 of 132 SMs in 24.0 µs. The grid is 15.5 waves, at 4 blocks an SM, with ..."
    std::string formatSummary() const;
};

/// Requires `result.blocks`.
BlockSchedule buildBlockSchedule(const LaunchResult& result);

}  // namespace launchscope
