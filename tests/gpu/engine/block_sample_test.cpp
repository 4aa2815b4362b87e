#include "interpreter/block_sample.h"

#include "gpu/source/user_kernel.h"
#include "interpreter/interpreter.h"

namespace launchscope {
namespace {

void expectNear(uint64_t estimate, uint64_t exact, uint64_t total) {
    EXPECT_NEAR(static_cast<double>(estimate), static_cast<double>(exact), 0.02 * static_cast<double>(total));
}

void expectEstimatesMatchFullCounts(const Request& request) {
    const LaunchResult result = Engine().run(request);
    ASSERT_TRUE(result.costsEstimated);
    const ExecutionResult full = interpreter::runKernel(*result.invocation, {}, {.countCosts = true});
    ASSERT_EQ(result.accesses.size(), full.costs.size());
    ASSERT_EQ(result.branches.size(), full.branches.size());
    for (size_t i = 0; i < full.costs.size(); ++i) {
        const AccessCost& exact = full.costs[i];
        expectNear(result.accesses[i].requests, exact.requests, exact.requests);
        expectNear(result.accesses[i].transactions, exact.transactions, exact.transactions);
        expectNear(result.accesses[i].idealTransactions, exact.idealTransactions, exact.idealTransactions);
    }
    for (size_t i = 0; i < full.branches.size(); ++i) {
        const BranchCost& exact = full.branches[i];
        expectNear(result.branches[i].branches, exact.branches, exact.branches);
        expectNear(result.branches[i].divergent, exact.divergent, exact.branches);
        expectNear(result.branches[i].lone, exact.lone, exact.branches);
    }
}

TEST(BlockSample, EstimatesAStencilWhoseEdgeBlocksDiverge) {
    constexpr const char* kStencil =
        R"(__global__ void smooth(const float* in, float* out, int width, int height) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x >= 2 && y >= 2 && x + 2 < width && y + 2 < height)
            out[y * width + x] = in[y * width + x - 2] + in[(y + 2) * width + x];
    })";
    for (const char* n : {"512x512", "513x257"})
        expectEstimatesMatchFullCounts(makeFileRequest(kStencil, n, "16x16"));
}

TEST(BlockSample, EstimatesKernelsWhoseBlocksDiffer) {
    for (const char* condition : {"i < n && (blockIdx.x % 2 || i % 2)", "i < n / 2 + 5"})
        expectEstimatesMatchFullCounts(
            makeFileRequest(replaceFirst(kCopyKernel, "i < n", condition), "65536", "64"));
}

TEST(BlockSample, EstimatesSharedMemoryAndSegments) {
    expectEstimatesMatchFullCounts(
        {.workload = "transpose-tiled", .n = Dim3{500, 300}, .backend = BackendChoice::Cpu, .timing = false});
    expectEstimatesMatchFullCounts(
        {.workload = "add-streams", .n = Dim3{50'001}, .backend = BackendChoice::Cpu, .timing = false});
}

TEST(BlockSample, HasWeightsThatSumToTheBlockCount) {
    for (const Dim3& grid :
         {Dim3{1}, Dim3{2}, Dim3{4}, Dim3{1000}, Dim3{5, 77}, Dim3{1, 3, 40}, Dim3{9, 10, 11}}) {
        const Launch launch{.grid = grid, .lastGrid = grid};
        uint64_t weightSum = 0;
        for (const auto& [block, weight] : sampleBlocks(launch)) {
            EXPECT_LT(block, launch.blocks());
            weightSum += weight;
        }
        EXPECT_EQ(weightSum, launch.blocks());
    }
}

}  // namespace
}  // namespace launchscope
