#include "ptx/kernel.h"

#include <random>

#include <gmock/gmock.h>

#include "gpu/interpreter/test_helpers.h"
#include "ptx/printer.h"
#include "support/error.h"

namespace launchscope::ptx {
namespace {

using interpreter::compileKernel;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kBusyKernel = R"(
    __constant__ float weights[3] = {0.25f, 0.5f, 0.25f};
    __device__ const char* label = "sum";
    struct Span { short from; double to; };
    __device__ __noinline__ Span widen(Span s) { return {short(s.from - 1), s.to + 1}; }
    __global__ void __launch_bounds__(64) k(float* out, int n) {
        extern __shared__ float tile[];
        tile[threadIdx.x] = threadIdx.x;
        __syncthreads();
        Span s = widen({short(threadIdx.x), double(threadIdx.x)});
        for (int i = max(s.from, 0); i <= s.to && i < n; ++i) out[threadIdx.x] += tile[i] * weights[i - s.from];
        printf("%s %f\n", label, out[threadIdx.x]);
    })";

TEST(PtxKernel, ComputesParameterOffsetsAndAccessFlags) {
    const auto kernel =
        compileKernel(R"(__global__ void k(char c, const int* in, int* out, int* sum, int* unused) {
        out[threadIdx.y] = atomicAdd(sum, in[blockIdx.x] + c); })");
    std::vector<std::tuple<uint32_t, bool, bool, bool>> parameters;
    for (const Parameter& p : kernel->parameters)
        parameters.emplace_back(p.offset, p.read, p.written, p.atomic);
    EXPECT_THAT(parameters,
                ElementsAre(std::tuple(0, false, false, false), std::tuple(8, true, false, false),
                            std::tuple(16, false, true, false), std::tuple(24, false, false, true),
                            std::tuple(32, false, false, false)));
    EXPECT_THAT(kernel->builtIns, ElementsAre("blockIdx.x", "threadIdx.y"));
    EXPECT_FALSE(kernel->hasBarriers);
}

TEST(PtxKernel, DescribesVariablesAndBounds) {
    const auto kernel = compileKernel(kBusyKernel);
    const auto variable = [&](const std::string& name) {
        return kernel->variables.at(std::ranges::find(kernel->variables, name, &Variable::sourceName) -
                                    kernel->variables.begin());
    };
    EXPECT_TRUE(variable("tile").dynamic);
    EXPECT_EQ(variable("weights").space, Space::Constant);
    EXPECT_EQ(variable("weights").bytes, 12);
    EXPECT_EQ(kernel->variables.at(variable("label").pointers.at(0).variable).sourceName, "a string literal");
    EXPECT_EQ(kernel->getStaticSharedBytes(), 0);
    EXPECT_EQ(kernel->maxBlock, Dim3{64});
    EXPECT_TRUE(kernel->hasBarriers && kernel->callsPrintf);
}

TEST(PtxKernel, TracksPointersThroughSelectsAndCallsButNotThroughMemory) {
    const auto kernel = compileKernel(R"(__device__ __noinline__ void put(int* p) { *p = 1; }
        __global__ void k(int* a, int* b, int** table, int n) {
        put(n > 0 ? a : b + n);
        *table[n] = 2; })");
    ASSERT_EQ(kernel->sites.size(), 3);
    EXPECT_EQ(kernel->sites[0].line, 1);
    EXPECT_THAT(kernel->sites[0].targets.parameters, ElementsAre(0, 1));
    EXPECT_THAT(kernel->sites[1].targets.parameters, ElementsAre(2));
    EXPECT_THAT(kernel->sites[2].targets.parameters, ElementsAre(0, 1, 2));
}

TEST(PtxKernel, TheCopiesInAnUnrolledLoopShareTheirLineAndCounter) {
    const auto kernel = compileKernel(R"(__global__ void k(int* out, int n) {
        for (int i = 0; i < n; ++i)
            atomicAdd(out + i, 1); })");
    EXPECT_GT(kernel->sites.size(), 1);
    EXPECT_THAT(kernel->sites, Each(Field(&AccessSite::line, 3)));
    EXPECT_EQ(kernel->iterationCounterCount, 1);
}

TEST(PtxKernel, RejectsCallsThatCannotBeInlined) {
    EXPECT_THAT([] { compileKernel("__global__ void k(void** out) {\n *out = malloc(4); }"); },
                ThrowsMessage<InputError>(HasSubstr("Line 2 calls malloc")));
    EXPECT_THAT([] { compileKernel("__global__ void k(void (*f)()) { f(); }"); },
                ThrowsMessage<InputError>(HasSubstr("function pointer")));
}

TEST(PtxKernel, ReportsTheCauseOfInvalidPtx) {
    const std::string text =
        ".version 8.0\n.entry a() { ret; }\n.func f() { ret; }\n.entry b() { bra gone; }";
    EXPECT_THAT([&] { loadKernel(text, "f"); }, ThrowsMessage<InputError>(HasSubstr("no kernel named f")));
    EXPECT_THAT([&] { loadKernel(text, "b"); }, ThrowsMessage<InputError>(HasSubstr("uses gone")));
    EXPECT_THAT([&] { loadKernel(text + "\n}", "a"); },
                ThrowsMessage<InputError>(HasSubstr("Line 5 of the PTX")));
}

TEST(PtxKernel, RejectsAVariableWithANestedInitialiser) {
    const std::string text =
        ".version 8.0 .global .s32 rows[2][2] = {{1}, {3, 4}}; .entry k() { .reg .b32 r; ld.s32 r, [rows+4]; "
        "}";
    EXPECT_THAT([&] { loadKernel(text, "k"); }, ThrowsMessage<InputError>(HasSubstr("uses rows, whose")));
}

TEST(PtxKernel, MutatedTextLoadsOrIsRejected) {
    constexpr int kMutationCount = 200;
    const auto kernel = compileKernel(kBusyKernel);
    std::mt19937 random(1);
    int rejectedCount = 0;
    for (int iteration = 0; iteration < kMutationCount; ++iteration) {
        std::string text = kernel->text;
        const std::string fragment = text.substr(random() % text.size(), random() % 8);
        text.replace(random() % text.size(), random() % 8, fragment);
        try {
            EXPECT_EQ(loadKernel(text, kernel->entry).instructions.back().opcode, "ret");
        } catch (const InputError&) {
            ++rejectedCount;
        }
    }
    // A change in a comment, in a line number or in white space leaves valid PTX.
    EXPECT_THAT(rejectedCount,
                testing::AllOf(testing::Gt(kMutationCount / 4), testing::Lt(kMutationCount * 9 / 10)));
    EXPECT_EQ(print(loadKernel("// a comment\n" + kernel->text, kernel->entry)), print(*kernel));
}

TEST(PtxPrinter, APrintedKernelComputesTheSameOutput) {
    const auto original = compileKernel(kBusyKernel);
    const auto printed = std::make_shared<const Kernel>(loadKernel(print(*original), original->entry));
    for (const auto& kernel : {original, printed}) {
        KernelInvocation invocation = interpreter::makeInvocation(
            kernel, {1}, {4}, {interpreter::makeZeroBuffer<float>("out", 4)}, {4});
        invocation.launch.sharedBytes = 16;
        const ExecutionResult execution = interpreter::runKernel(invocation, {});
        EXPECT_THAT(interpreter::getBufferValues<float>(execution), ElementsAre(0.25, 1, 2, 2));
        EXPECT_EQ(execution.printed.calls.at(0).text, "sum 0.250000\n");
    }
}

}  // namespace
}  // namespace launchscope::ptx
