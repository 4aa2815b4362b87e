#include <gmock/gmock.h>

#include "data/launch_parse.h"
#include "engine/engine.h"
#include "engine/sweeper.h"
#include "metrics/sweep_conclusions.h"
#include "support/error.h"

namespace launchscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Real traces, with times that the test dictates.
class Sweeps : public testing::Test {
protected:
    Sweep runFakeSweep(SweepAxis axis, const char* values,
                       const std::function<Timings(const Launch&)>& getTimings) {
        return runSweep({request, axis, parseSizes(values)},
                        [&](Request pointRequest, const TaskControl& control) {
                            pointRequest.timing = false;
                            LaunchResult result = engine.run(pointRequest, control);
                            result.timings = getTimings(result.launch);
                            return result;
                        });
    }

    Engine engine;
    Request request{.n = Dim3{1000}, .block = Dim3{256}, .backend = BackendChoice::Cpu};
};

TEST_F(Sweeps, AWrongOrRejectedPointHasNoTimings) {
    const Sweep grids = runFakeSweep(SweepAxis::Grid, "8,0,4,2", [](const Launch& launch) {
        return Timings{.gpuKernel = Timing{double(launch.grid.x)}};
    });
    ASSERT_EQ(grids.points.size(), 4);
    EXPECT_EQ(grids.points[0].verdict, Verdict::LaunchRejected);
    EXPECT_THAT(grids.points[1].problem, HasSubstr("never written"));
    EXPECT_FALSE(grids.points[1].timings.gpuKernel);
    EXPECT_EQ(findFastestPoint(grids), &grids.points[2]);
}

TEST_F(Sweeps, ACrossoverIsInterpolatedOrItsAbsenceStated) {
    const Sweep sizes = runFakeSweep(SweepAxis::N, "10,100,1000", [](const Launch& launch) {
        const auto n = double(launch.elements());
        return Timings{.cpuSerial = Timing{n},
                       .cpuParallel = Timing{n / 10},
                       .gpuKernel = Timing{0.1},
                       .gpuTotal = Timing{300}};
    });
    EXPECT_THAT(
        listConclusions(sizes),
        ElementsAre(
            "End to end, the GPU beats one CPU thread from N ≈ 300, and beats all cores at no N tried.",
            "The kernel alone beats one CPU thread at every N tried, and beats all cores at every N tried."));
}

TEST_F(Sweeps, TheSearchFindsTheShapeAndThenTheTransfers) {
    const Sweep search = runFakeSweep(SweepAxis::Best, "", [](const Launch& launch) {
        const double kernel = launch.block.x == 128 ? 1 : 2;
        const double copies = launch.memory == HostMemory::Pinned && launch.streams == 4 ? 1 : 6;
        return Timings{.gpuKernel = Timing{kernel}, .gpuTotal = Timing{kernel + copies}};
    });
    EXPECT_EQ(formatPointLabel(search, findBestPoint(search)), "block 128, grid 2, pinned, 4 streams");
    EXPECT_THAT(listConclusions(search),
                ElementsAre(HasSubstr("it is 4.00× as fast, and its kernel alone is 2.00× as fast")));
}

/// Only blocks too small to cover the elements would be faster.
TEST_F(Sweeps, TheSearchNeverPicksAWrongLaunch) {
    request = {.workload = "add-one-block", .backend = BackendChoice::Cpu};
    const Sweep search = runFakeSweep(SweepAxis::Best, "", [](const Launch& launch) {
        return Timings{.gpuKernel = Timing{double(launch.block.x)},
                       .gpuTotal = Timing{double(launch.block.x * launch.segments)}};
    });
    EXPECT_EQ(search.points.front().verdict, Verdict::Wrong);
    EXPECT_EQ(&findBestPoint(search), &search.current);
}

TEST_F(Sweeps, PublishesEachPointAndCanBeCancelled) {
    const std::stop_source stop;
    std::vector<size_t> published;
    const auto run = [&](const Request& pointRequest, const TaskControl& control) {
        EXPECT_FALSE(pointRequest.timelines || pointRequest.cpuTimes);
        return engine.run(pointRequest, control);
    };
    const auto publish = [&](const Sweep& partial) {
        published.push_back(partial.points.size());
        if (partial.points.size() == 2) stop.request_stop();
    };
    EXPECT_THROW(runSweep({request, SweepAxis::Block}, run, {stop.get_token()}, publish), Cancelled);
    EXPECT_THAT(published, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace launchscope
