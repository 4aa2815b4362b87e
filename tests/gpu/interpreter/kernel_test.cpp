// Whole kernels, as learners write them.

#include <cmath>

#include <gmock/gmock.h>

#include "data/run_limits.h"
#include "gpu/interpreter/test_helpers.h"
#include "support/error.h"

namespace launchscope::interpreter {
namespace {

using testing::Each;
using testing::ElementsAre;

/// Returns the value of `expression` in each thread of one block, after `statements`.
std::vector<int> evaluatePerThread(uint64_t threads, const std::string& expression,
                                   const std::string& statements = "", const std::string& declarations = "") {
    const ExecutionResult result =
        runSource(declarations + "\n__global__ void k(int* out) { const int t = threadIdx.x;\n" + statements +
                      "\nout[t] = " + expression + "; }",
                  {1}, {threads}, {makeZeroBuffer("out", threads)});
    EXPECT_EQ(formatFaults(result), "");
    return getBufferValues(result);
}

TEST(InterpreterKernel, TiledMatrixMultiply) {
    constexpr int kSide = 24;
    const ExecutionResult result = runSource(
        R"(__global__ void k(const int* a, int* c, int n) {
        __shared__ int left[8][8], right[8][8];
        int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y, sum = 0;
        for (int tile = 0; tile < n; tile += 8) {
            left[y][x] = a[row * n + tile + x];
            right[y][x] = a[(tile + y) * n + column];
            __syncthreads();
            for (int i = 0; i < 8; ++i) sum += left[y][i] * right[i][x];
            __syncthreads();
        }
        c[row * n + column] = sum; })",
        {3, 3}, {8, 8}, {makeIotaBuffer("a", kSide * kSide), makeZeroBuffer("c", kSide * kSide)}, {kSide});
    std::vector<int> expected(kSide * kSide);
    for (int index = 0; index < kSide * kSide; ++index) {
        for (int i = 0; i < kSide; ++i)
            expected[index] += (index - index % kSide + i) * (i * kSide + index % kSide);
    }
    EXPECT_EQ(getBufferValues(result, 1), expected);
    EXPECT_EQ(formatFaults(result), "");
}

TEST(InterpreterKernel, ShufflesAndAtomicsReduceAGrid) {
    const ExecutionResult result =
        runSource(R"(__global__ void k(const int* in, int* out, float* total) {
        int v = in[blockIdx.x * blockDim.x + threadIdx.x];
        atomicMax(out + 1, v);
        for (int d = warpSize / 2; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
        if (threadIdx.x % 32 == 0) { atomicAdd(out, v); atomicAdd(total, 0.5f); } })",
                  {100}, {96},
                  {makeIotaBuffer("in", 9600), makeZeroBuffer("out", 2), makeZeroBuffer<float>("total", 1)});
    EXPECT_THAT(getBufferValues(result, 1), ElementsAre(9600 * 9599 / 2, 9599));
    EXPECT_THAT(getBufferValues<float>(result, 2), ElementsAre(150));
    EXPECT_EQ(result.buffers[1].accesses.cell(0).atomics.count, 300);
}

TEST(InterpreterKernel, ShufflesStayWithinTheirSegments) {
    EXPECT_THAT(evaluatePerThread(8, "__shfl_up_sync(255, t, 1, 4)"), ElementsAre(0, 0, 1, 2, 4, 4, 5, 6));
    EXPECT_THAT(evaluatePerThread(8, "__shfl_down_sync(255, t, 2, 4)"), ElementsAre(2, 3, 2, 3, 6, 7, 6, 7));
    EXPECT_THAT(evaluatePerThread(8, "__shfl_xor_sync(255, t, 5)"), ElementsAre(5, 4, 7, 6, 1, 0, 3, 2));
    EXPECT_THAT(evaluatePerThread(8, "__shfl_sync(255, t + 0.5, 5, 4)"), ElementsAre(1, 1, 1, 1, 5, 5, 5, 5));
}

TEST(InterpreterKernel, VotesCountTheirMembers) {
    EXPECT_THAT(evaluatePerThread(4, "__ballot_sync(t < 2 ? 3 : 12, t != 1)"), ElementsAre(1, 1, 12, 12));
    EXPECT_THAT(evaluatePerThread(4, "__all_sync(15, t < 3) + 2 * __any_sync(15, t == 3)"), Each(2));
    EXPECT_THAT(evaluatePerThread(4, "__match_any_sync(15, t % 3)"), ElementsAre(9, 2, 4, 9));
    EXPECT_THAT(evaluatePerThread(4, "t % 2 ? __activemask() : 0"), ElementsAre(0, 10, 0, 10));
    EXPECT_THAT(
        evaluatePerThread(
            70, "__syncthreads_count(t % 2) + 100 * __syncthreads_and(t) + 1000 * __syncthreads_or(t)"),
        Each(1035));
}

TEST(InterpreterKernel, MatchingCollectivesSynchronizeAcrossBranches) {
    EXPECT_THAT(
        evaluatePerThread(4, "t & 2 ? __shfl_xor_sync(15, t + 10, 2) : 100 + __shfl_xor_sync(15, 3 * t, 2)"),
        ElementsAre(112, 113, 0, 3));
    EXPECT_THAT(evaluatePerThread(4, "t & 1 ? __ballot_sync(15, t == 3) : -__ballot_sync(15, t == 0)"),
                ElementsAre(-9, 9, -9, 9));
    EXPECT_THAT(evaluatePerThread(3, "__shfl_sync(7, v, 0)", R"(int v = t;
                    if (t == 0) v = __shfl_sync(3, 5, 1);
                    else if (t == 1) v = 1 + __shfl_sync(3, 6, 0);)"),
                Each(6))
        << "the lane with another mask waits";
}

TEST(InterpreterKernel, UnalignedBarriersMatchById) {
    const auto runWithBarrierId = [](const std::string& number) {
        return formatFaults(runSource(R"(__global__ void k(int* out) {
            if (threadIdx.x < 32) { asm volatile("barrier.sync 1;" ::: "memory"); out[threadIdx.x] = 1; }
            else { out[threadIdx.x] = 2; asm volatile("barrier.cta.sync )" +
                                          number + R"(;" ::: "memory"); } })",
                                      {1}, {64}, {makeZeroBuffer("out", 64)}));
    };
    EXPECT_EQ(runWithBarrierId("1"), "");
    EXPECT_THAT(runWithBarrierId("2"), testing::StartsWith("divergent_barrier x32"));
}

TEST(InterpreterKernel, LanesReconvergeAfterLoopsOfDifferentLengths) {
    EXPECT_THAT(evaluatePerThread(4, "__activemask()",
                                  "for (int i = 0; i < 9000 * t; ++i) out[t] = out[t] * out[t] + i;"),
                Each(15));
}

TEST(InterpreterKernel, EveryThreadAcquiresASpinLock) {
    const ExecutionResult result =
        runSource(R"(__global__ void k(int* lock, volatile int* out) {
        while (atomicCAS(lock, 0, 1) != 0) {}
        *out = *out + 1;
        __threadfence();
        atomicExch(lock, 0); })",
                  {1}, {96}, {makeZeroBuffer("lock", 1), makeZeroBuffer("out", 1)});
    EXPECT_THAT(getBufferValues(result, 1), ElementsAre(96));
    EXPECT_TRUE(result.complete);
}

TEST(InterpreterKernel, CallsStructsRecursionAndSwitches) {
    const std::string functions = R"(
        struct Pair { char tag; double value; };
        __device__ __noinline__ Pair flip(Pair p) { return {char(-p.tag), p.value * 2}; }
        __device__ __noinline__ void bump(int* p) { ++*p; }
        __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); })";
    EXPECT_THAT(evaluatePerThread(3, "p.tag + p.value", "Pair p = flip({char(t), 5.0 * t});", functions),
                ElementsAre(0, 9, 18));
    EXPECT_THAT(evaluatePerThread(3, "v + out[t]", "int v = t; bump(&v); bump(out + t);", functions),
                ElementsAre(2, 3, 4));
    EXPECT_THAT(evaluatePerThread(7, "fibonacci(t)", "", functions), ElementsAre(0, 1, 1, 2, 3, 5, 8));
    EXPECT_THAT(
        evaluatePerThread(4, "v",
                          "int v = 0; switch (t) { case 0: v = 5; case 1: v += 2; break; case 3: v = -1; }"),
        ElementsAre(7, 2, 0, -1));
}

TEST(InterpreterKernel, ModuleVariablesAreResetForEachRun) {
    const KernelInvocation invocation =
        makeInvocation(compileKernel(R"(__constant__ short table[4] = {5, -6, 7};
        __device__ int counter = 10;
        __device__ int* pointer = &counter;
        __global__ void k(int* out) { out[threadIdx.x] = table[threadIdx.x] * atomicAdd(pointer, 1); })"),
                       {1}, {5}, {makeZeroBuffer("out", 5)});
    for (int iteration = 0; iteration < 2; ++iteration) {
        const ExecutionResult result = runKernel(invocation, {});
        EXPECT_THAT(getBufferValues(result), ElementsAre(50, -66, 84, 0, 0));
        EXPECT_EQ(formatFaults(result), "out_of_bounds constant table [4, 4] x1 line 4");
    }
}

TEST(InterpreterKernel, AStructArgumentIsIndexedByThread) {
    KernelInvocation invocation = makeInvocation(compileKernel(R"(struct Table { int values[3]; };
        __global__ void k(int* out, Table table) { out[threadIdx.x] = table.values[threadIdx.x]; })"),
                                                 {1}, {3}, {makeZeroBuffer("out", 3)});
    const int values[] = {4, 5, 6};
    const auto bytes = std::as_bytes(std::span(values));
    invocation.arguments.emplace_back(ValueArgument(bytes.begin(), bytes.end()));
    EXPECT_THAT(getBufferValues(runKernel(invocation, {})), ElementsAre(4, 5, 6));
}

template <class T>
void expectMathLibrary(const std::string& type, double tolerance) {
    const std::vector<T> inputs{0.25, 0.75, 3, 20, 1e10};
    const ExecutionResult result =
        runSource("using T = " + type + R"(; __global__ void k(const T* in, T* out) {
        T x = in[threadIdx.x];
        out += 10 * threadIdx.x;
        out[0] = sin(x); out[1] = cos(x); out[2] = exp(-x); out[3] = log(x); out[4] = pow(x, T(1.5));
        out[5] = tanh(x); out[6] = atan2(x, T(2)); out[7] = erf(x); out[8] = fmod(x, T(0.7)); out[9] = cbrt(x); })",
                  {1}, {inputs.size()}, {makeBuffer("in", inputs), makeZeroBuffer<T>("out", 50)});
    EXPECT_EQ(formatFaults(result), "");
    const std::vector<T> actual = getBufferValues<T>(result, 1);
    for (size_t i = 0; i < actual.size(); ++i) {
        const double x = inputs[i / 10];
        const double expected[] = {std::sin(x),          std::cos(x),  std::exp(-x),     std::log(x),
                                   std::pow(x, 1.5),     std::tanh(x), std::atan2(x, 2), std::erf(x),
                                   std::fmod(x, T(0.7)), std::cbrt(x)};
        EXPECT_NEAR(actual[i], expected[i % 10], tolerance * std::fabs(expected[i % 10])) << type << i;
    }
}

TEST(InterpreterKernel, TheMathLibraryAgreesWithTheHosts) {
    expectMathLibrary<float>("float", 4e-7);
    expectMathLibrary<double>("double", 1e-15);
}

TEST(InterpreterKernel, PrintfKeepsTheFirstCallsInThreadOrder) {
    const ExecutionResult result = runSource(R"(__global__ void k(int n) {
        for (int i = 0; i < n; ++i) { printf("%s %d %.1f|", i % 2 ? "odd" : "even", i, threadIdx.x * 0.5); __syncthreads(); } })",
                                             {5}, {100}, {}, {150});
    EXPECT_EQ(result.printed.totalCalls, 75'000);
    ASSERT_EQ(result.printed.calls.size(), kMaxPrintfCalls);
    EXPECT_EQ(result.printed.calls[151], (PrintfOutput::Call{1, "odd 1 0.5|"}));
    EXPECT_EQ(result.printed.calls.back(), (PrintfOutput::Call{66, "odd 99 33.0|"}));
    EXPECT_EQ(result.idle.count(), 500);
}

TEST(InterpreterKernel, PrintfTakes32ArgumentsAndNeedsAFormat) {
    std::string format;
    std::string arguments;
    for (int i = 0; i < 33; ++i) {
        format += "%d";
        arguments += ", 7";
    }
    const ExecutionResult result =
        runSource("__global__ void k(int* out, int n) { out[0] = printf(\"" + format + '"' + arguments +
                      "); out[1] = printf(n ? \"\" : nullptr); }",
                  {1}, {1}, {makeZeroBuffer("out", 2)}, {0});
    EXPECT_THAT(getBufferValues(result), ElementsAre(32, -1));
    EXPECT_THAT(result.printed.calls, ElementsAre(PrintfOutput::Call{0, std::string(32, '7') + "%d"}));
}

TEST(InterpreterKernel, ReportsAnUnsupportedInstructionByNameAndLine) {
    const auto kernel = compileKernel(R"(__global__ void k(int* out) {
        *out = clock64(); })");
    const std::optional<UnsupportedInstruction> found = findUnsupportedInstruction(*kernel);
    ASSERT_TRUE(found);
    EXPECT_EQ(found->instruction, "mov.u64 %clock64");
    EXPECT_EQ(found->line, 2);
    EXPECT_THAT([&] { runKernel(makeInvocation(kernel, {1}, {1}, {makeZeroBuffer("out", 1)}), {}); },
                testing::ThrowsMessage<InputError>(testing::StartsWith("Line 2 uses mov.u64 %clock64")));
    EXPECT_FALSE(findUnsupportedInstruction(*compileKernel("__global__ void k() {}")));
}

}  // namespace
}  // namespace launchscope::interpreter
