#include "engine/engine.h"

#include <gmock/gmock.h>

#include "support/error.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

LaunchResult runOnInterpreter(Request request) {
    request.backend = BackendChoice::Cpu;
    request.timing = false;
    return Engine().run(request);
}

TEST(Engine, OnlyBrokenWorkloadsHaveFindingsWithTheirDefaults) {
    for (const WorkloadInfo& workload : listWorkloads()) {
        const LaunchResult result = runOnInterpreter({.workload = workload.name});
        const bool broken = workload.name.ends_with("-broken");
        EXPECT_EQ(result.findings.empty(), !broken) << workload.name;
        if (!broken) {
            EXPECT_EQ(result.verdict, Verdict::Correct) << workload.name;
        }
    }
}

TEST(Engine, TheLastShortSegmentHasItsOwnGrid) {
    const LaunchResult result = runOnInterpreter({.workload = "add-streams"});
    EXPECT_EQ(result.launch.segments, 16U);
    EXPECT_EQ(result.launch.lastGrid, Dim3{3});
    const ThreadCoordinates last = result.launch.locateThread(
        getOwnerThread(result.trace->buffers[2].accesses.cell(15'999).stores.lowest));
    EXPECT_EQ(std::tuple(last.segment.index, last.segment.stream, last.blockIdx.x, last.threadIdx.x),
              std::tuple(15, 1, 2, 127));
}

TEST(Engine, WorkIsCheckedAgainstItsReference) {
    const LaunchResult plain = runOnInterpreter({.n = Dim3{1000}});
    const LaunchResult heavy = runOnInterpreter({.n = Dim3{1000}, .work = 37});
    EXPECT_EQ(heavy.verdict, Verdict::Correct);
    EXPECT_NE(heavy.trace->buffers[2].values.number(0), plain.trace->buffers[2].values.number(0));
}

TEST(Engine, EachFixedRequestResolvesItsFinding) {
    const std::vector<std::pair<Request, FindingKind>> lessons{
        {{.n = Dim3{1000}, .block = Dim3{256}, .grid = GridChoice{Dim3{3}}}, FindingKind::Unwritten},
        {{.n = Dim3{1000}, .block = Dim3{2048}}, FindingKind::InvalidLaunch},
        {{.n = Dim3{1000}, .block = Dim3{1, 1, 65}}, FindingKind::InvalidLaunch},
        {{.n = Dim3{1000}, .grid = GridChoice{Dim3{0}}}, FindingKind::InvalidLaunch},
        {{.n = Dim3{1000}, .grid = GridChoice{Dim3{1, 70'000}}}, FindingKind::InvalidLaunch},
        {{.n = Dim3{1000}, .block = Dim3{16, 16}}, FindingKind::Race},
        {{.workload = "add-one-block", .grid = GridChoice{Dim3{3}}}, FindingKind::Race},
        {{.workload = "add-one-block", .block = Dim3{64}}, FindingKind::Unwritten},
        {{.workload = "add-one-block", .n = Dim3{2000}}, FindingKind::InvalidLaunch},
        {{.workload = "add3", .block = Dim3{8}}, FindingKind::OutOfBounds},
        {{.workload = "add-tuned", .n = Dim3{20'000}, .grid = GridChoice{Dim3{4}}}, FindingKind::Unwritten},
    };
    for (const auto& [request, kind] : lessons) {
        const Finding finding = runOnInterpreter(request).findings.at(0);
        EXPECT_EQ(finding.kind, kind) << finding.message;
        ASSERT_TRUE(finding.fixedRequest) << finding.message;
        const LaunchResult fixed = runOnInterpreter(*finding.fixedRequest);
        EXPECT_TRUE(fixed.findings.empty()) << finding.message;
        EXPECT_EQ(fixed.verdict, Verdict::Correct) << finding.message;
    }
}

TEST(Engine, AnOverrunIsRecordedInTheMargin) {
    const LaunchResult result = runOnInterpreter({.workload = "add3", .block = Dim3{8}});
    const BufferTrace& out = result.trace->buffers.back().accesses;
    EXPECT_EQ(getOwnerThread(out.getOutOfBoundsAccesses(7).lowest), 7U);
    EXPECT_EQ(out.getOutOfBoundsAccesses(8).count, 0U);
}

TEST(Engine, NamesTheExceededLimit) {
    const std::vector<std::pair<Request, std::string>> cases{
        {{.n = Dim3{uint64_t{1} << 31}}, "2,147,483,647"},
        {{.n = Dim3{0}}, "at least 1"},
        {{.streams = 129}, "128"},
        {{.segment = 1}, "65,536"},
        {{.block = Dim3{1024}, .grid = GridChoice{Dim3{5'000'000}}}, "2^32"},
        {{.work = 100'001}, "100,000"},
        {{.workload = "add3", .work = 1}, "no extra work"},
        {{.workload = "subtract"}, "add-streams"},
    };
    for (const auto& entry : cases) {
        EXPECT_THAT([&] { runOnInterpreter(entry.first); },
                    testing::ThrowsMessage<InputError>(HasSubstr(entry.second)));
    }
}

TEST(Engine, PublishesTheTraceBeforeTheTimes) {
    std::vector<LaunchResult> snapshots;
    Engine().run({.n = Dim3{1000}, .backend = BackendChoice::Cpu}, {},
                 [&](const LaunchResult& result) { snapshots.push_back(result); });
    ASSERT_GE(snapshots.size(), 2U);
    EXPECT_TRUE(snapshots.front().trace && !snapshots.front().timings.cpuSerial &&
                !snapshots.front().finished);
    EXPECT_TRUE(snapshots.back().finished);
    EXPECT_GT(snapshots.back().timings.cpuSerial.value().samples, 0);
    EXPECT_GT(snapshots.back().timings.cpuParallel.value().ms, 0);
}

TEST(Engine, ACancelledRunLeavesItUsable) {
    Engine engine;
    std::stop_source stop;
    const TaskControl control{stop.get_token(), [&](std::string_view, double) { stop.request_stop(); }};
    EXPECT_THROW(engine.run({}, control), Cancelled);
    EXPECT_EQ(engine.run({.timing = false}).verdict, Verdict::Correct);
}

}  // namespace
}  // namespace launchscope
