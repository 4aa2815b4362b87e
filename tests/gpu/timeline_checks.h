#pragma once

#include <map>

#include <gmock/gmock.h>

#include "data/launch_result.h"
#include "metrics/timing_status.h"

namespace launchscope {

/// Checks the invariants of the timelines of a float addition, whether they are measured or modelled.
inline void expectConsistentTimelines(const LaunchResult& result, TimeSource source) {
    ASSERT_TRUE(result.streams && result.blocks)
        << describeGpuTimingStatus(result) << describeBlockTimelineStatus(result);
    EXPECT_EQ(
        std::tuple(result.streams->source, result.blocks->source, result.timings.gpuTotal.value().source),
        std::tuple(source, source, source));
    constexpr double kSlackUs = 1;  // The GPU's engines have separate clocks.
    std::map<uint32_t, double> streamEnds;
    double hostEnd = 0;
    uint64_t copied = 0;
    for (const Operation& operation : result.streams->operations) {
        ASSERT_GE(operation.host.begin, std::exchange(hostEnd, operation.host.end));
        ASSERT_GE(operation.device.begin + kSlackUs,
                  std::max(operation.host.begin,
                           std::exchange(streamEnds[operation.stream], operation.device.end)));
        ASSERT_GT(operation.device.length(), 0);
        ASSERT_LE(operation.device.end, result.streams->wait.end + kSlackUs);
        copied += operation.bytes;
    }
    EXPECT_EQ(copied, result.launch.memory == HostMemory::Mapped ? 0 : 12 * result.launch.elements());
    EXPECT_EQ(result.blocks->blocks.size(), result.launch.blocks());
    for (const BlockRun& block : result.blocks->blocks) {
        ASSERT_TRUE(block.begin >= 0 && block.begin <= block.end &&
                    block.multiprocessor < result.blocks->multiprocessors);
    }
}

}  // namespace launchscope
