#include <random>

#include <gmock/gmock.h>

#include "compiler/embedded_kernel.h"
#include "gpu/interpreter/test_helpers.h"
#include "interpreter/observers/access_log.h"
#include "support/error.h"

namespace launchscope::interpreter {
namespace {

using testing::ElementsAre;

KernelInvocation makeAddInvocation(uint64_t n, uint64_t grid, uint64_t block) {
    const EmbeddedKernel& add = getEmbeddedKernel("add");
    KernelInvocation invocation = makeInvocation(
        std::make_shared<ptx::Kernel>(ptx::loadKernel(add.ptx, add.entry)), {grid}, {block},
        {makeIotaBuffer<float>("a", n), makeIotaBuffer<float>("b", n), makeZeroBuffer<float>("out", n)});
    invocation.arguments.emplace_back(LengthArgument{});
    return invocation;
}

TEST(InterpreterTrace, VectorAddIsOneRunInEachBuffer) {
    const KernelInvocation invocation = makeAddInvocation(100'000, 1001, 100);
    const ExecutionResult result = runKernel(invocation, {});
    EXPECT_EQ(formatFaults(result), "");
    EXPECT_TRUE(result.complete);
    EXPECT_EQ(getBufferValues<float>(result, 2)[99'999], 199'998);
    EXPECT_EQ(result.buffers[2].accesses.cell(785),
              (ElementAccesses{.stores = {makeOwnerKey(785, 0), 785, 1}}));
    for (const BufferResult& buffer : result.buffers) EXPECT_EQ(buffer.accesses.layers.at(0).units.size(), 1);
    EXPECT_EQ(result.idle.count(), 100);
    EXPECT_EQ(result.idle.count({100'000, 100'100}), 100);
    EXPECT_EQ(result.buffers[0].values.array, invocation.buffers[0].initial.array);
    EXPECT_EQ(invocation.buffers[2].initial.number(5), 0);
}

TEST(InterpreterTrace, SegmentsNumberTheirThreadsConsecutively) {
    KernelInvocation invocation = makeAddInvocation(250, 2, 64);
    invocation.launch.segments = 3;
    invocation.launch.segmentSize = 100;
    invocation.launch.lastGrid = {1};
    const ExecutionResult result = runKernel(invocation, {});
    EXPECT_EQ(getBufferValues<float>(result, 2)[249], 498);
    EXPECT_EQ(result.buffers[2].accesses.cell(249).owner(), makeOwnerKey(256 + 49, 0));
    EXPECT_EQ(result.idle.count(), 320 - 250);
}

TEST(InterpreterTrace, UnrolledLoopsCountIterations) {
    const ExecutionResult result = runSource(R"(__global__ void k(int* out, int n) {
        for (int i = threadIdx.x; i < n; i += 7) out[i] = i; })",
                                             {1}, {7}, {makeZeroBuffer("out", 100)}, {100});
    for (uint32_t i = 0; i < 100; ++i)
        EXPECT_EQ(result.buffers[0].accesses.cell(i).owner(), makeOwnerKey(i % 7, i / 7));
}

TEST(InterpreterTrace, WideAndNarrowAccessesCountAtTheirElements) {
    const ExecutionResult result = runSource(R"(__global__ void k(int* in, int* out) {
        int4 v = reinterpret_cast<int4*>(in)[threadIdx.x];
        reinterpret_cast<char*>(out)[threadIdx.x] = v.x + v.y + v.z + v.w; })",
                                             {1}, {8}, {makeIotaBuffer("in", 32), makeZeroBuffer("out", 2)});
    EXPECT_EQ(result.buffers[0].accesses.layers.at(0).shift, 2);
    EXPECT_EQ(result.buffers[0].accesses.cell(13).reads, (AccessSummary{makeOwnerKey(3, 0), 3, 1}));
    EXPECT_EQ(result.buffers[1].accesses.cell(1).stores, (AccessSummary{makeOwnerKey(4, 0), 7, 4}));
    EXPECT_EQ(getBufferValues<uint8_t>(result, 1)[1], 4 + 5 + 6 + 7);
}

TEST(InterpreterTrace, ThreeDimensionsVaryXFastest) {
    const ExecutionResult result = runSource(R"(__global__ void k(int* out) {
        int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        int i = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        out[i] = 1; })",
                                             {2, 3, 2}, {5, 3, 3}, {makeZeroBuffer("out", 540)});
    for (uint32_t i = 0; i < 540; ++i)
        EXPECT_EQ(result.buffers[0].accesses.cell(i).owner(), makeOwnerKey(i, 0));
}

TEST(InterpreterTrace, ASampleRunsOnlyItsBlocksAndChangesNothing) {
    const KernelInvocation invocation =
        makeInvocation(compileKernel(R"(__global__ void k(int* data, int* out) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        out[data[i] += 2] = 1; })"),
                       {100}, {64}, {makeIotaBuffer("data", 6400), makeZeroBuffer("out", 6400)});
    const ExecutionResult result =
        runKernel(invocation, {}, {.blocks = std::vector<uint64_t>{99, 0, 99, 500}});
    EXPECT_EQ(formatFaults(result), "out_of_bounds global out [6400, 6401] x2 line 3");
    EXPECT_THAT(result.buffers[0].accesses.findElementsAccessedBy({0, 6400}).ranges(),
                ElementsAre(IndexRange{0, 64}, IndexRange{6336, 6400}));
    EXPECT_EQ(getBufferValues(result)[3], 3);
}

TEST(InterpreterTrace, ReportsProgressAndCanBeCancelled) {
    std::stop_source stop;
    const TaskControl control{stop.get_token(), [&](std::string_view, double) { stop.request_stop(); }};
    EXPECT_THROW(runKernel(makeAddInvocation(100'000, 4000, 32), control), Cancelled);
}

TEST(AccessLog, EqualsBruteForceOnSeededWarps) {
    constexpr uint64_t kUnits = 9000;
    for (const int accesses : {30, 300, 10'000}) {
        std::mt19937 random(accesses);
        std::vector<AccessSummary> expected(kUnits);
        AccessLog logs[] = {AccessLog(kUnits), AccessLog(kUnits)};
        for (int i = 0; i < accesses; ++i) {
            const Mask mask = random() % 2 == 0 ? kAllLanes : random() | 1;
            const uint64_t first = random() % kUnits;
            const uint32_t stride = random() % 3;
            const uint32_t row = 1U << random() % 6;
            const bool isSameIteration = random() % 2 == 0;
            const ThreadId thread = random() % 100'000;
            Lanes<uint64_t> units{};
            Lanes<uint32_t> iterations{};
            forEachLane(mask, [&](uint32_t lane) {
                units[lane] = (first + lane % row * stride + lane / row * 100) % kUnits;
                iterations[lane] = isSameIteration ? 5 : random() % 3;
                expected[units[lane]].merge(
                    {makeOwnerKey(thread + lane, iterations[lane]), thread + lane, 1});
            });
            logs[i % 2].addWarp(units, 0, mask, thread, iterations);
            if (i == accesses / 2) logs[0].mergeFrom(logs[1], {});
        }
        logs[0].mergeFrom(logs[1], {});
        const AccessRunList runs = logs[0].takeResult({});
        for (uint64_t unit = 0; unit < kUnits; ++unit) ASSERT_EQ(runs.at(unit), expected[unit]) << unit;
    }
}

}  // namespace
}  // namespace launchscope::interpreter
