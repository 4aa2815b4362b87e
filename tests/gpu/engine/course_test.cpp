#include <map>

#include <gmock/gmock.h>

#include "data/launch_format.h"
#include "engine/engine.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

class Course : public testing::Test {
protected:
    LaunchResult run(Request request) {
        request.backend = BackendChoice::Cpu;
        request.timing = false;
        return engine.run(request);
    }

    void expectCorrectResult(const Request& request) {
        const LaunchResult result = run(request);
        SCOPED_TRACE(formatText("{} --n {} --block {}", request.workload, formatSize(result.launch.n),
                                formatSize(result.launch.block)));
        EXPECT_EQ(result.verdict, Verdict::Correct);
        for (const Finding& finding : result.findings) ADD_FAILURE() << finding.message;
    }

    /// Returns the costs of `buffer`, summed over all source lines.
    AccessCost sumAccessCosts(const std::string& workload, const std::string& buffer, AccessKind access) {
        AccessCost sum;
        for (const AccessCost& cost : run({.workload = workload}).accesses) {
            if (cost.buffer != buffer || cost.access != access) continue;
            sum.requests += cost.requests;
            sum.transactions += cost.transactions;
        }
        return sum;
    }

    /// Returns sectors per request in global memory, and wavefronts per request in shared memory.
    double getTransactionsPerRequest(const std::string& workload, const std::string& buffer,
                                     AccessKind access) {
        const AccessCost cost = sumAccessCosts(workload, buffer, access);
        return static_cast<double>(cost.transactions) / static_cast<double>(cost.requests);
    }

    Engine engine;
};

TEST_F(Course, VectorsAreCorrectAtBoundarySizes) {
    const std::vector<uint64_t> any{1, 7, 96, 1024};
    const std::map<std::string, std::vector<uint64_t>> blocks{{"saxpy", any},
                                                              {"copy-strided", any},
                                                              {"reduce", any},
                                                              {"reduce-sequential", {1, 8, 1024}},
                                                              {"reduce-shuffle", {32, 96, 1024}},
                                                              {"scan", any},
                                                              {"histogram", any},
                                                              {"histogram-privatised", any},
                                                              {"branch", any},
                                                              {"branch-uniform", any}};
    for (const auto& [workload, sizes] : blocks) {
        for (const uint64_t n : {1, 31, 1024, 2051}) {
            for (const uint64_t block : sizes)
                expectCorrectResult({.workload = workload, .n = Dim3{n}, .block = Dim3{block}});
        }
        // Larger than one chunk of the reference.
        expectCorrectResult({.workload = workload, .n = Dim3{140'001}});
    }
    expectCorrectResult({.workload = "saxpy", .streams = 3, .segment = 70});
}

TEST_F(Course, MatricesAreCorrectAtBoundarySizes) {
    const std::vector<Dim3> any{{16, 16}, {7, 3}, {64}};
    const std::vector<Dim3> squares{{32, 32}, {16, 16}, {5, 5}};
    const std::map<std::string, std::vector<Dim3>> blocks{{"matrix-add", any},
                                                          {"grayscale", any},
                                                          {"blur", any},
                                                          {"transpose", any},
                                                          {"transpose-tiled", squares},
                                                          {"transpose-padded", squares},
                                                          {"matmul", any},
                                                          {"matmul-tiled", {Dim3{16, 16}}}};
    for (const auto& [workload, sizes] : blocks) {
        for (const Dim3& n : {Dim3{1, 1}, Dim3{1, 40}, Dim3{35, 2}, Dim3{33, 70}, Dim3{70, 33}}) {
            for (const Dim3& block : sizes)
                expectCorrectResult({.workload = workload, .n = n, .block = block});
        }
        // The reference's chunks end in the middle of a row.
        expectCorrectResult(
            {.workload = workload, .n = workload.starts_with("matmul") ? Dim3{70, 45} : Dim3{411, 330}});
    }
}

TEST_F(Course, AnImageHasTheExpectedShapeAndIdleThreads) {
    const LaunchResult blur = run({.workload = "blur", .n = Dim3{76, 62}, .block = Dim3{16, 16}});
    EXPECT_EQ(blur.launch.grid, (Dim3{5, 4}));
    EXPECT_EQ(blur.trace->idle.count(), 408U);
    const LaunchResult transposed = run({.workload = "transpose-naive", .n = Dim3{76, 62}});
    EXPECT_EQ(transposed.trace->buffers.back().shape, (Dim3{62, 76}));
    EXPECT_EQ(run({.workload = "matmul", .n = Dim3{20}}).launch.n, (Dim3{20, 20}));
}

TEST_F(Course, EachFaultyVariantsFindingNamesItsBug) {
    using enum FindingKind;
    const std::map<std::string, std::pair<FindingKind, std::string>> knownBugs{
        {"saxpy-broken", {OutOfBounds, "no bounds check"}},
        {"copy-strided-broken", {Unwritten, "without multiplying it by blockDim.x"}},
        {"matrix-add-broken", {Unwritten, "x and y are swapped"}},
        {"grayscale-broken", {Race, "only the linear index"}},
        {"blur-broken", {OutOfBounds, "neighbours that do not exist"}},
        {"transpose-broken", {Race, "before all threads have filled it"}},
        {"matmul-broken", {Race, "second barrier is missing"}},
        {"reduce-broken", {UninitializedRead, "store no zero"}},
        {"scan-broken", {Race, "works in place"}},
        {"histogram-broken", {Race, "not an atomic"}},
        {"branch-broken", {DivergentBarrier, "a barrier of its own"}}};
    for (const WorkloadInfo& workload : listWorkloads()) {
        if (!workload.name.ends_with("-broken")) continue;
        const Finding finding = run({.workload = workload.name}).findings.at(0);
        EXPECT_EQ(finding.kind, knownBugs.at(workload.name).first) << finding.message;
        EXPECT_EQ(finding.severity, Severity::Error) << finding.message;
        EXPECT_THAT(finding.message, HasSubstr(knownBugs.at(workload.name).second));
    }
}

TEST_F(Course, ABugWithoutASymptomIsNotReported) {
    expectCorrectResult({.workload = "saxpy-broken", .n = Dim3{1024}});
    expectCorrectResult({.workload = "reduce-broken", .n = Dim3{1024}});
    expectCorrectResult({.workload = "grayscale-broken", .n = Dim3{64, 62}});
    expectCorrectResult({.workload = "histogram-broken", .n = Dim3{1}});
}

TEST_F(Course, AWrongTotalIsAttributedToTheLaunch) {
    for (const Request& request : {Request{.workload = "reduce", .grid = GridChoice{Dim3{3}}},
                                   Request{.workload = "histogram", .grid = GridChoice{Dim3{3}}},
                                   Request{.workload = "histogram", .block = Dim3{16, 16}}}) {
        const Finding finding = run(request).findings.at(0);
        EXPECT_THAT(finding.message, HasSubstr("added up to"));
        expectCorrectResult(finding.fixedRequest.value());
    }
}

TEST_F(Course, AnUndersizedGridIsNotDiagnosedAsSwappedAxes) {
    const LaunchResult result =
        run({.workload = "matrix-add", .n = Dim3{16, 51}, .grid = GridChoice{Dim3{2}}});
    EXPECT_EQ(result.findings.at(0).fix, "Round the grid up: 1x4.");
}

TEST_F(Course, ReportsUnsupportedLaunchSettings) {
    const std::vector<std::pair<Request, std::string>> cases{
        {{.workload = "matmul-tiled", .block = Dim3{8, 8}}, "Use blocks of 16x16"},
        {{.workload = "transpose-tiled", .block = Dim3{32, 8}}, "a square block"},
        {{.workload = "reduce-sequential", .block = Dim3{100}}, "a power of two"},
        {{.workload = "reduce-shuffle", .block = Dim3{48}}, "whole warps"},
        {{.workload = "reduce", .block = Dim3{8, 8}}, "a 1D block"},
        {{.workload = "scan", .streams = 2}, "cannot be split into segments"},
        {{.workload = "blur", .segment = 100}, "cannot be split into segments"},
        {{.workload = "matmul", .n = Dim3{50'000, 2}}, "b has 2,500,000,000 elements"}};
    for (const auto& entry : cases)
        EXPECT_THAT([&] { run(entry.first); }, testing::ThrowsMessage<InputError>(HasSubstr(entry.second)));
    const LaunchResult rejected = run({.workload = "matmul-tiled", .block = Dim3{64, 64}});
    EXPECT_EQ(rejected.verdict, Verdict::LaunchRejected);
    expectCorrectResult(rejected.findings.at(0).fixedRequest.value());
}

TEST_F(Course, StridesAddSectorsAndColumnsCauseBankConflicts) {
    using enum AccessKind;
    EXPECT_EQ(getTransactionsPerRequest("copy-strided", "in", Read), 32);
    EXPECT_EQ(getTransactionsPerRequest("copy-strided", "out", Write), 4);
    EXPECT_EQ(getTransactionsPerRequest("transpose", "in", Read), 4);
    EXPECT_EQ(getTransactionsPerRequest("transpose", "out", Write), 32);
    EXPECT_EQ(getTransactionsPerRequest("transpose-tiled", "out", Write), 4);
    EXPECT_EQ(getTransactionsPerRequest("transpose-tiled", "tile", Read), 32);
    EXPECT_EQ(getTransactionsPerRequest("transpose-padded", "tile", Read), 1);
}

TEST_F(Course, TilesSaveLoadsAndUniformBranchesSaveRequests) {
    for (const char* input : {"a", "b"}) {
        const auto countLoads = [&](const char* workload) {
            return sumAccessCosts(workload, input, AccessKind::Read).requests;
        };
        EXPECT_EQ(countLoads("matmul"), 64U * 64 * 64 / 32);
        EXPECT_EQ(countLoads("matmul"), 16 * countLoads("matmul-tiled"));
        EXPECT_EQ(std::pair(countLoads("branch"), countLoads("branch-uniform")),
                  std::pair(uint64_t{32}, uint64_t{16}));
    }
}

TEST_F(Course, EachVariantOfASumSavesRequests) {
    EXPECT_GT(sumAccessCosts("reduce", "part", AccessKind::Write).requests,
              2 * sumAccessCosts("reduce-sequential", "part", AccessKind::Write).requests);
    EXPECT_EQ(sumAccessCosts("reduce-shuffle", "out", AccessKind::Atomic).requests, 32U);
    EXPECT_EQ(sumAccessCosts("histogram", "out", AccessKind::Atomic).requests, 32U);
    EXPECT_EQ(sumAccessCosts("histogram-privatised", "out", AccessKind::Atomic).requests, 4U);
}

TEST_F(Course, TheCpuTimesEachKindOfReference) {
    for (const std::string workload : {"reduce", "scan"}) {
        const Timings times = engine.run({.workload = workload, .backend = BackendChoice::Cpu}).timings;
        EXPECT_GT(times.cpuSerial.value().ms, 0);
        EXPECT_EQ(times.cpuParallel.has_value(), workload != "scan");
    }
}

}  // namespace
}  // namespace launchscope
