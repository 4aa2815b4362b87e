
#include <gmock/gmock.h>

#include "gpu/interpreter/test_helpers.h"
#include "support/text.h"

namespace launchscope::interpreter {
namespace {

using testing::ElementsAre;

/// Returns "line buffer requests transactions/ideal" for each cost, from ten blocks of one warp.
std::vector<std::string> formatCostRows(const std::string& source) {
    const KernelInvocation invocation = makeInvocation(
        compileKernel(source), {10}, {32}, {makeZeroBuffer("in", 2048), makeZeroBuffer("out", 32)});
    EXPECT_TRUE(runKernel(invocation, {}).costs.empty());
    std::vector<std::string> rows;
    for (const AccessCost& cost : runKernel(invocation, {}, {.countCosts = true}).costs) {
        rows.push_back(formatText("{} {} {} {}/{}", cost.line, cost.buffer, cost.requests, cost.transactions,
                                  cost.idealTransactions));
    }
    return rows;
}

TEST(InterpreterCost, SectorsFollowStrideAndAlignment) {
    EXPECT_THAT(formatCostRows(R"(__global__ void k(int* in, int* out) { int t = threadIdx.x;
        int v = in[t + 1];
        v += in[32 * t];
        v += in[7] + in[100];
        out[31 - t] = v; })"),
                ElementsAre("2 in 10 50/40", "3 in 10 320/40", "4 in 20 20/20", "5 out 10 40/40"));
}

TEST(InterpreterCost, BanksConflictUnlessPaddedOrBroadcast) {
    EXPECT_THAT(formatCostRows(R"(__global__ void k(int*, int*) { int t = threadIdx.x;
        __shared__ volatile int square[32][32], padded[32][33]; __shared__ volatile double wide[64];
        square[t][0] = t;
        padded[t][0] = t;
        wide[t] = square[t / 16][0];
        wide[2 * t] = t; })"),
                ElementsAre("3 square 10 320/10", "4 padded 10 10/10", "5 square 10 20/10", "5 wide 10 20/20",
                            "6 wide 10 40/20"));
}

}  // namespace
}  // namespace launchscope::interpreter
