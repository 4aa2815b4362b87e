#include <random>

#include <gmock/gmock.h>

#include "metrics/block_schedule.h"
#include "metrics/overlap.h"
#include "metrics/performance.h"
#include "ui/samples.h"

namespace launchscope {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(BlockSchedule, CountsWavesAndTheTail) {
    const BlockSchedule schedule = buildBlockSchedule(samples::makeScheduledResult(20));
    EXPECT_EQ(schedule.maxResidentBlocks, 2);
    EXPECT_EQ(schedule.maxLaneCount, 2);
    EXPECT_EQ(schedule.lanes[3][1].back().wave, 1);
    EXPECT_EQ(schedule.formatSummary(),
              "20 blocks on 4 of 4 SMs in 30.0 µs. The grid is 2.5 waves, at 2 blocks per SM, with a tail of "
              "10.0 µs");
    EXPECT_EQ(buildBlockSchedule(samples::makeScheduledResult(3)).multiprocessorsUsed, 3);
}

TEST(BlockSchedule, PacksEveryBlockOnceIntoTheFewestLanes) {
    LaunchResult result = samples::makeScheduledResult(500);
    BlockTimeline timeline = *result.blocks;
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (BlockRun& run : timeline.blocks) {
        run.begin = float(random() % 300);
        run.end = run.begin + float(1 + random() % 20);
    }
    result.blocks = std::make_shared<BlockTimeline>(timeline);
    const BlockSchedule schedule = buildBlockSchedule(result);
    std::set<uint32_t> seen;
    for (uint32_t sm = 0; sm < schedule.lanes.size(); ++sm) {
        for (const BlockLane& lane : schedule.lanes[sm]) {
            for (size_t i = 0; i < lane.size(); ++i) {
                EXPECT_TRUE(seen.insert(lane[i].block).second);
                EXPECT_EQ(timeline.blocks[lane[i].block].multiprocessor, sm);
                EXPECT_TRUE(i == 0 || lane[i - 1].end <= lane[i].begin);
            }
        }
    }
    EXPECT_EQ(seen.size(), 500);
    ptrdiff_t most = 0;
    for (const BlockRun& at : timeline.blocks) {
        most = std::max(most, std::ranges::count_if(timeline.blocks, [&](const BlockRun& run) {
                            return run.multiprocessor == at.multiprocessor && run.begin <= at.begin &&
                                   at.begin < run.end;
                        }));
    }
    EXPECT_EQ(schedule.maxLaneCount, most);
}

/// Eight segments, whose stages follow one another where `piped` is false.
Overlap overlapWith(double copyUs, double kernelUs, bool piped, uint32_t streams, HostMemory memory) {
    StreamTimeline timeline;
    for (uint32_t segment = 0; segment < 8; ++segment) {
        double at = segment * (piped ? std::max(copyUs, kernelUs) : 2 * copyUs + kernelUs);
        for (const auto kind : {OperationKind::Upload, OperationKind::Kernel, OperationKind::Download}) {
            const double begin = std::exchange(at, at + (kind == OperationKind::Kernel ? kernelUs : copyUs));
            timeline.operations.push_back({.kind = kind, .segment = segment, .device = {begin, at}});
        }
    }
    return computeOverlap(timeline, {.streams = streams, .segments = 8, .memory = memory});
}

std::vector<std::string_view> keysOf(const Overlap& overlap) {
    std::vector<std::string_view> keys(overlap.reasons.size());
    std::ranges::transform(overlap.reasons, keys.begin(), &Overlap::Reason::key);
    return keys;
}

TEST(Overlap, AFullPipelineComesNearItsIdealAndNeedsNoExcuse) {
    const Overlap overlap = overlapWith(100, 100, true, 4, HostMemory::Pinned);
    EXPECT_DOUBLE_EQ(overlap.getAchievedGain(), 2.4);
    EXPECT_DOUBLE_EQ(overlap.getIdealGain(), 3);
    EXPECT_THAT(overlap.reasons, IsEmpty());
}

TEST(Overlap, EachReasonIsNamedAlone) {
    EXPECT_THAT(keysOf(overlapWith(100, 100, false, 1, HostMemory::Pinned)), ElementsAre("one_stream"));
    EXPECT_THAT(keysOf(overlapWith(100, 100, false, 4, HostMemory::Pageable)), ElementsAre("pageable"));
    EXPECT_THAT(keysOf(overlapWith(2, 2, false, 4, HostMemory::Pinned)), ElementsAre("tiny_segments"));
    EXPECT_THAT(keysOf(overlapWith(100, 5, false, 4, HostMemory::Pinned)), ElementsAre("copies_dominate"));
}

TEST(Throughput, CountsOnlyWhatTheTraceSaw) {
    EXPECT_EQ(countAccessedBytes(*samples::makeAddResult(1000, 256, 3).trace), 768 * 12);
    const Device device{.peakBytesPerSecond = 4e12};
    EXPECT_EQ(
        computeThroughput({.gpuKernel = Timing{0.5}}, 1'000'000'000, &device).value_or(Throughput()).text(),
        "2,000 GB/s, 50% of peak");
}

TEST(Comparison, NoiseIsNoGain) {
    EXPECT_EQ(describeChange({1, 0.8, 1.2, 9}, {1.1, 1, 1.3, 9}), "no different");
    EXPECT_EQ(describeChange({1, 0.9, 1.1, 9}, {2, 1.9, 2.1, 9}), "2.00× as fast");
    EXPECT_EQ(describeChange({3}, {2}), "1.50× as slow");
}

}  // namespace
}  // namespace launchscope
