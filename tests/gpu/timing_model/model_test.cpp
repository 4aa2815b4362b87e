#include "timing_model/model.h"

#include "engine/calibration.h"
#include "execution/launch_plan.h"
#include "gpu/timeline_checks.h"
#include "support/error.h"
#include "timing_model/fit.h"
#include "timing_model/schedule.h"
#include "workloads/workload_cache.h"

namespace launchscope::model {
namespace {

LaunchResult runModelled(Request request) {
    request.backend = BackendChoice::Cpu;
    request.cpuTimes = false;
    return Engine().run(request);
}

ModelInput makeTestInput(const Request& request) {
    const Workload& workload = findWorkload(request.workload);
    return {WorkloadCache().makeInvocation(workload, planLaunch(request, workload.info))};
}

double predictTotalMs(const Request& request) {
    return predictTimes(getDefaultProfile(), makeTestInput(request)).gpuTotal->ms;
}

TEST(Model, TimelinesAreConsistentAndLabelled) {
    for (Request request : generateCalibrationRequests(7, 120)) {
        if (request.n->x > 200'000 || request.work > 100U) continue;
        request.timelines = true;
        const LaunchResult result = runModelled(request);
        ASSERT_TRUE(result.modelledGpu && !result.gpu);
        ASSERT_NO_FATAL_FAILURE(expectConsistentTimelines(result, TimeSource::Modelled));
    }
}

TEST(Model, PredictsTheEffectsOfStreamsPinningAndBlockSize) {
    const Request pinned{.memory = HostMemory::Pinned, .work = 4000};
    Request streamed = pinned;
    streamed.streams = 8;
    EXPECT_LT(predictTotalMs(streamed), 0.75 * predictTotalMs(pinned));
    EXPECT_LT(predictTotalMs(pinned), 0.5 * predictTotalMs({.work = 4000}));
    EXPECT_GT(predictTotalMs({.workload = "add-streams", .n = Dim3{1 << 22}}), 5 * predictTotalMs({}));
    EXPECT_GT(predictTotalMs({.block = Dim3{1}, .memory = HostMemory::Pinned}),
              2 * predictTotalMs({.memory = HostMemory::Pinned}));
}

TEST(Model, OneCopyEngineNeverCopiesBothWaysAtOnce) {
    Profile profile = getDefaultProfile();
    profile.device.copyEngines = 1;
    std::vector<Operation> copies =
        simulateStreams(profile, makeTestInput({.streams = 8, .memory = HostMemory::Pinned})).operations;
    std::erase_if(copies, [](const Operation& operation) { return operation.kind == OperationKind::Kernel; });
    std::ranges::sort(copies, {}, [](const Operation& copy) { return copy.device.begin; });
    for (size_t i = 1; i < copies.size(); ++i) EXPECT_GE(copies[i].device.begin, copies[i - 1].device.end);
}

TEST(Model, ReportsNoTimeForUnsupportedLaunches) {
    for (const Request& request :
         {Request{.workload = "add-grid-stride"}, Request{.workload = "add3", .block = Dim3{8}}}) {
        const LaunchResult result = runModelled(request);
        EXPECT_FALSE(result.timings.gpuTotal || result.streams || result.blocks ||
                     !result.gpuTimingStatus.isUnavailable());
    }
}

TEST(Model, FittingRecoversTheCostsOfASlowerMachine) {
    Profile slower = getDefaultProfile();
    slower.costs.uploadRate /= 4;
    slower.costs.launchCall *= 2;
    std::vector<Measurement> measurements;
    for (const uint64_t n : {1000, 1 << 22}) {
        for (const uint64_t streams : {1, 4}) {
            const ModelInput input =
                makeTestInput({.n = Dim3{n}, .streams = streams, .memory = HostMemory::Pinned});
            measurements.push_back({input, predictTimes(slower, input)});
        }
    }
    EXPECT_NEAR(fitProfile(getDefaultProfile(), measurements).costs.uploadRate / slower.costs.uploadRate, 1,
                0.1);
}

TEST(Model, AProfileRoundTripsAndIsUsed) {
    Profile other = getDefaultProfile();
    other.device.name = "Small GPU";
    other.device.multiprocessors = 4;
    const std::string text = formatProfile(other);
    EXPECT_EQ(formatProfile(parseProfile(text)), text);
    const LaunchResult result = runModelled({.n = Dim3{10'000}, .profile = text});
    EXPECT_EQ(std::tuple(result.modelledGpu->name, result.blocks->multiprocessors),
              std::tuple("Small GPU", 4));

    other.costs.wake = -1;
    for (const std::string& bad : {text.substr(0, 200), std::string("{}"), formatProfile(other)})
        EXPECT_THROW(parseProfile(bad), InputError);
}

}  // namespace
}  // namespace launchscope::model
