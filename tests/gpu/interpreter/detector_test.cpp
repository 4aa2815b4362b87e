// Each kernel is compiled twice: with its bug, and with FIXED set, which removes the bug.

#include <gmock/gmock.h>

#include "gpu/interpreter/test_helpers.h"

namespace launchscope::interpreter {
namespace {

struct DetectorCase {
    std::string name;
    std::string faults;
    std::string body;  ///< Starts on line 1. `out` has 64 zeros, and `t` is the index of one of 64 threads.
};

void PrintTo(const DetectorCase& detectorCase, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << detectorCase.name;
}

ExecutionResult runVariant(const std::string& body, bool fixed) {
    const std::string head = std::string("__global__ void k(int* out) { constexpr int FIXED = ") +
                             (fixed ? "1" : "0") + "; const int t = threadIdx.x; ";
    KernelInvocation invocation =
        makeInvocation(compileKernel(head + body + "}"), {1}, {64}, {makeZeroBuffer("out", 64)});
    invocation.launch.sharedBytes = 64 * sizeof(int);
    invocation.loopBudget = 5000;
    return runKernel(invocation, {});
}

const DetectorCase kDetectorCases[] = {
    {"GlobalOverrun", "out_of_bounds global out [64, 66] x3 line 1", "if (!FIXED || t < 61) out[t + 3] = 1;"},
    {"GlobalUnderrun", "out_of_bounds global out [-2, -1] x2 line 1", "if (!FIXED || t > 1) out[t - 2] = 1;"},
    {"NullPointer", "out_of_bounds x64 line 3", R"(__shared__ int* volatile rows[64];
        rows[t] = FIXED ? out : nullptr;
        rows[t][t] = 1;)"},
    {"Misaligned", "misaligned global out [0, 0] x1 line 1",
     "if (t == 0) *reinterpret_cast<int*>(reinterpret_cast<char*>(out) + 2 + 2 * FIXED) = 1;"},
    {"SharedOverrun", "out_of_bounds shared a [64, 64] x1 line 3", R"(__shared__ int a[64], b[64];
        a[t] = t; b[t] = t; __syncthreads();
        out[t] = a[FIXED ? (t + 1) % 64 : t + 1] + b[63 - t];)"},
    {"DynamicSharedUnderrun", "out_of_bounds shared s [-1, -1] x1 line 3", R"(extern __shared__ int s[];
        s[t] = t; __syncthreads();
        if (!FIXED || t > 0) out[t] = s[t - 1];)"},
    {"LocalOverrun", "out_of_bounds local local memory [8, 8] x7 line 3", R"(int mine[8];
        for (int i = 0; i < 8; ++i) mine[i] = i * t;
        out[t] = mine[t % (9 - FIXED)];)"},
    {"SharedWriteWrite", "race shared s [0, 31] x32 line 2", R"(__shared__ int s[64];
        s[FIXED ? t : t % 32] = t;
        __syncthreads(); out[t] = s[t % 32];)"},
    {"MissingBarrierAfterWrite", "race shared s [0, 63] x64 line 2", R"(__shared__ int s[64];
        s[t] = t; if (FIXED) __syncthreads(); out[t] = s[63 - t];)"},
    {"MissingBarrierAfterRead", "race shared s [0, 63] x64 line 3", R"(__shared__ int s[64];
        s[t] = t; __syncthreads();
        int v = s[63 - t]; if (FIXED) __syncthreads(); s[t] = v;
        __syncthreads(); out[t] = s[t];)"},
    {"OneOfManyReadersWrites", "race shared s [0, 0] x1 line 3", R"(__shared__ volatile int s;
        if (t == 0) s = 1; __syncthreads();
        out[t] = s; if (FIXED) __syncthreads(); else __syncwarp();
        if (t == 63) s = 2;)"},
    {"MissingSyncwarp", "race shared s [0, 63] x64 line 2", R"(__shared__ volatile int s[64];
        s[t] = t; if (FIXED) __syncwarp(); out[t] = s[t ^ 1];)"},
    {"SyncwarpOfTheWrongLanes", "race shared s [0, 63] x64 line 2", R"(__shared__ int s[64];
        s[t] = t; __syncwarp(0xffffu << (t & 16)); out[t] = s[t ^ (FIXED ? 1 : 16)];)"},
    {"SyncwarpInBothBranches", "race shared s [0, 63] x64 line 2", R"(__shared__ int s[64];
        if (t & 1) { s[t] = 1; if (FIXED) __syncwarp(); out[t] = s[t - 1]; } else { s[t] = t * t; if (FIXED) __syncwarp(); atomicAdd(out + t, s[t + 1]); })"},
    {"NeighbouringBytes", "race shared s [0, 31] x32 line 2", R"(__shared__ char s[64];
        s[FIXED ? t : t / 2] = t; __syncthreads(); out[t] = s[t / 2];)"},
    {"SharedCounter", "race shared sum [0, 0] x1 line 3", R"(__shared__ int sum;
        if (t == 0) sum = 0; __syncthreads();
        if (FIXED) atomicAdd(&sum, t); else sum += t;
        __syncthreads(); out[t] = sum;)"},
    {"ReadAgainstAtomic", "race shared sum [0, 0] x1 line 3", R"(__shared__ int sum;
        if (t == 0) sum = 0; __syncthreads();
        atomicAdd(&sum, t); if (FIXED) __syncthreads(); out[t] = sum;)"},
    {"GlobalRaceInBlock", "race global out [0, 63] x64 line 2", R"(out[t] = t; __syncthreads();
        int v = out[63 - t]; if (FIXED) __syncthreads(); out[t] = v;)"},
    {"UninitialisedShared", "uninitialized_read shared s [50, 63] x14 line 3", R"(__shared__ int s[64];
        if (FIXED || t < 50) s[t] = t; __syncthreads();
        out[t] = s[63 - t];)"},
    {"HistogramNotZeroed", "uninitialized_read shared bins [0, 3] x4 line 3", R"(__shared__ int bins[4];
        if (FIXED && t < 4) bins[t] = 0; __syncthreads();
        atomicAdd(bins + t % 4, 1); __syncthreads(); out[t] = bins[t % 4];)"},
    {"DifferentBarriers", "divergent_barrier x54 line 2", R"(if (t < 10 + 54 * FIXED) {
        out[t] = 1; __syncthreads(); atomicAdd(out + t, 2); }
        __syncthreads();)"},
    {"LoopLimitExceeded", "runaway x1 line 1",
     "for (int i = t; i < 64; i = 2 * i + FIXED) atomicAdd(out, i);"},
    {"Trap", "trap x2 line 1", "if (t > 61 + 2 * FIXED) __trap(); out[t] = 1;"},
    {"Assert", "trap x24 line 1", "assert(t < 40 + 24 * FIXED); out[t] = 1;"},
};

class InterpreterDetector : public testing::TestWithParam<DetectorCase> {};

TEST_P(InterpreterDetector, FindsTheBugAndAcceptsTheFixedVariant) {
    EXPECT_EQ(formatFaults(runVariant(GetParam().body, false)), GetParam().faults);
    const ExecutionResult clean = runVariant(GetParam().body, true);
    EXPECT_EQ(formatFaults(clean), "");
    EXPECT_TRUE(clean.complete);
    EXPECT_TRUE(clean.buffers[0].racedInBlock.empty());
}

INSTANTIATE_TEST_SUITE_P(, InterpreterDetector, testing::ValuesIn(kDetectorCases),
                         testing::PrintToStringParamName());

TEST(InterpreterFault, AnOutOfBoundsLoadReturnsZeroAndIsRecorded) {
    const ExecutionResult result = runSource(
        "__global__ void k(int* in, int* out) { out[threadIdx.x] = 7 + in[int(threadIdx.x) * 2 - 1]; }", {1},
        {4}, {makeIotaBuffer("in", 4), makeZeroBuffer("out", 4)});
    EXPECT_THAT(getBufferValues(result, 1), testing::ElementsAre(7, 8, 10, 7));
    EXPECT_EQ(result.buffers[0].accesses.getOutOfBoundsAccesses(-1),
              (AccessSummary{makeOwnerKey(0, 0), 0, 1}));
    EXPECT_EQ(result.buffers[0].accesses.getOutOfBoundsAccesses(5),
              (AccessSummary{makeOwnerKey(3, 0), 3, 1}));
    EXPECT_EQ(result.buffers[0].accesses.getOutOfBoundsAccesses(4).count, 0);
}

TEST(InterpreterFault, ARaceNamesBothThreads) {
    const ExecutionResult result = runVariant(R"(__syncthreads();
        if (t == 40) out[5] = 1;
        if (t == 3) out[3] = out[5];)",
                                              false);
    const Fault& race = result.faults.at(0);
    EXPECT_EQ(std::tuple(race.thread, race.line, race.access), std::tuple(3, 3, AccessKind::Read));
    EXPECT_EQ(std::tuple(*race.otherThread, race.otherLine, race.otherAccess),
              std::tuple(40, 2, AccessKind::Write));
    EXPECT_EQ(result.buffers[0].racedInBlock, IndexSet({{5, 6}}));
}

TEST(InterpreterFault, AnAssertGivesItsConditionAndLeavesTheRunIncomplete) {
    const ExecutionResult result = runVariant("assert(t != 9);", false);
    EXPECT_EQ(result.faults.at(0).detail, "t != 9");
    EXPECT_EQ(result.faults.at(0).thread, 9);
    EXPECT_FALSE(result.complete);
}

TEST(InterpreterFault, ThreadsThatReturnBeforeABarrierAreNotAFault) {
    EXPECT_EQ(formatFaults(
                  runVariant("if (t >= 40) return; out[t] = t; __syncthreads(); out[39 - t] += 1;", false)),
              "");
}

TEST(InterpreterFault, ABlockDoesNotInheritSharedMemory) {
    const ExecutionResult result = runSource(R"(__global__ void k(int* out) { __shared__ volatile int s;
        if (blockIdx.x == 0) s = 1;
        out[blockIdx.x] = s; })",
                                             {2}, {1}, {makeZeroBuffer("out", 2)});
    EXPECT_EQ(formatFaults(result), "uninitialized_read shared s [0, 0] x1 line 3");
}

/// `loop` is the header of a loop whose body has barriers, and branches on shared memory.
ExecutionResult runBarrierLoop(const std::string& loop, uint64_t budget) {
    KernelInvocation invocation = makeInvocation(
        compileKernel(
            R"(__global__ void k(int* out, int n) { __shared__ int s[64]; int t = threadIdx.x, v = 0;
        )" + loop +
            R"( { s[t] = ++v; __syncthreads(); if (s[t ^ 1] % 3) atomicAdd(out, 1); __syncthreads(); }
        out[1 + t] = v; })"),
        {1}, {64}, {makeZeroBuffer("out", 65)}, {20'000});
    invocation.loopBudget = budget;
    return runKernel(invocation, {});
}

TEST(InterpreterFault, AMemoryIndependentInfiniteLoopIsDetectedEarly) {
    const ExecutionResult result = runBarrierLoop("for (int d = n; d >= 0; d >>= 1)", 100'000);
    EXPECT_EQ(formatFaults(result), "runaway x1 line 2");
    EXPECT_LT(getBufferValues(result)[0], 64 * 10'000);
}

TEST(InterpreterFault, ARepeatedBlockStateIsALivelockUnlessGlobalMemoryChanges) {
    const auto kernel = compileKernel(R"(__global__ void k(int* out, int step) {
        while (out[0] < 5000) { __syncthreads(); if (threadIdx.x == 0) out[0] += step; __syncthreads(); } })");
    const ExecutionResult stuck =
        runKernel(makeInvocation(kernel, {1}, {64}, {makeZeroBuffer("out", 1)}, {0}), {});
    EXPECT_EQ(formatFaults(stuck), "runaway x32 line 2");
    EXPECT_LT(stuck.buffers[0].accesses.cell(0).stores.count, 5000);
    EXPECT_EQ(formatFaults(runKernel(makeInvocation(kernel, {1}, {64}, {makeZeroBuffer("out", 1)}, {1}), {})),
              "");
}

TEST(InterpreterFault, LongFiniteLoopsAreNotReported) {
    const std::string once = "_Pragma(\"unroll 1\") ";
    EXPECT_EQ(getBufferValues(runBarrierLoop(once + "for (int i = 0; i < n; ++i)", 20'000))[1], 20'000);
    EXPECT_EQ(formatFaults(runBarrierLoop(once + "for (int i = 0; i < n; ++i)", 19'998)),
              "runaway x1 line 2");
    EXPECT_EQ(getBufferValues(runBarrierLoop("while (v == 0 || s[t] < n)", 30'000))[1], 20'000);
    EXPECT_EQ(getBufferValues(runBarrierLoop("while (__syncthreads_or(t == 40 && v < n))", 30'000))[1],
              20'000);
}

TEST(InterpreterFault, TheFirstInfiniteLoopEndsAHugeLaunch) {
    KernelInvocation invocation = makeInvocation(
        compileKernel("__global__ void k(int* out) { while (out[0] == 0) out[1 + threadIdx.x] += 1; }"),
        {1'000'000}, {256}, {makeZeroBuffer("out", 257)});
    invocation.loopBudget = 1000;
    const ExecutionResult result = runKernel(invocation, {});
    EXPECT_EQ(result.faults.at(0).kind, FindingKind::LoopLimitExceeded);
    EXPECT_EQ(result.faults.at(0).thread, 0);
    EXPECT_FALSE(result.complete);
}

}  // namespace
}  // namespace launchscope::interpreter
