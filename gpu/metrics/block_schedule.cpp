#include "metrics/block_schedule.h"

#include <cmath>

#include "metrics/performance.h"
#include "support/format.h"

namespace launchscope {
namespace {

std::vector<BlockLane> packIntoLanes(BlockLane blocks, uint32_t maxResidentBlocks) {
    std::ranges::stable_sort(blocks, {}, &ScheduledBlock::begin);
    std::vector<BlockLane> lanes;
    std::vector<double> ends;
    uint32_t started = 0;
    for (ScheduledBlock block : blocks) {
        const size_t lane = assignLane(ends, block.begin, block.end);
        lanes.resize(ends.size());
        block.wave = maxResidentBlocks != 0 ? started++ / maxResidentBlocks : lanes[lane].size();
        lanes[lane].push_back(block);
    }
    return lanes;
}

}  // namespace

std::string BlockSchedule::formatSummary() const {
    const std::string fill = waves <= 1 ? formatText("{:.3g}% of one wave", std::round(waves * 1e4) / 100)
                                        : formatText("{:.1f} waves", waves);
    return formatText("{} on {} of {} in {}. The grid is {}, at {} per SM{}", formatCount(blocks, "block"),
                      multiprocessorsUsed, formatCount(lanes.size(), "SM"), formatDuration(spanUs / 1e3),
                      fill, formatCount(maxResidentBlocks, "block"),
                      waves > 1 ? ", with a tail of " + formatDuration(tailUs / 1e3) : "");
}

BlockSchedule buildBlockSchedule(const LaunchResult& result) {
    const BlockTimeline& timeline = *result.blocks;
    const Device* device = getTimedDevice(result);
    BlockSchedule schedule{.blocks = timeline.blocks.size(), .source = timeline.source};
    std::vector<BlockLane> bySm(
        std::max<size_t>(timeline.multiprocessors, device ? device->multiprocessors : 1));
    double lastStart = 0;
    for (uint32_t block = 0; block < timeline.blocks.size(); ++block) {
        const BlockRun& run = timeline.blocks[block];
        bySm.at(run.multiprocessor).push_back({run.begin, run.end, block});
        lastStart = std::max<double>(lastStart, run.begin);
        schedule.spanUs = std::max<double>(schedule.spanUs, run.end);
        schedule.meanBlockUs += double(run.end - run.begin) / double(schedule.blocks);
    }
    if (const auto fit = device ? computeKernelOccupancy(result, device->architecture()) : std::nullopt)
        schedule.maxResidentBlocks = fit->blocks;
    for (BlockLane& blocks : bySm) {
        schedule.multiprocessorsUsed += blocks.empty() ? 0 : 1;
        schedule.lanes.push_back(packIntoLanes(std::move(blocks), schedule.maxResidentBlocks));
        schedule.maxLaneCount = std::max<uint32_t>(schedule.maxLaneCount, schedule.lanes.back().size());
    }
    if (schedule.maxResidentBlocks == 0) schedule.maxResidentBlocks = std::max(1U, schedule.maxLaneCount);
    schedule.waves = double(result.launch.grid.volume()) / double(schedule.maxResidentBlocks * bySm.size());
    schedule.tailUs = schedule.spanUs - lastStart;
    return schedule;
}

}  // namespace launchscope
