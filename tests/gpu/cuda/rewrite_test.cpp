// Tests of the CUDA back end that need no GPU.

#include <cstdio>

#include <gmock/gmock.h>

#include "cuda/instrumentation/instrumenter.h"
#include "cuda/timing/blocks_pass.h"
#include "gpu/cuda/sample_kernels.h"
#include "ptx/printer.h"
#include "support/error.h"
#include "workloads/workload_cache.h"

namespace launchscope::cuda {
namespace {

bool isAcceptedByPtxas(const std::string& text) {
    FILE* assembler =
        // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
        popen("'" LAUNCHSCOPE_PTXAS "' --gpu-name sm_75 --opt-level 0 --output-file /dev/null -", "w");
    std::fputs(text.c_str(), assembler);
    return pclose(assembler) == 0;
}

TEST(Rewrite, NvidiasAssemblerAcceptsEverySample) {
    for (const std::string_view body : kSampleBodies) {
        const KernelInvocation invocation = makeSampleInvocation(body);
        EXPECT_TRUE(isAcceptedByPtxas(instrumentKernel(invocation).ptx)) << body;
        EXPECT_TRUE(isAcceptedByPtxas(instrumentBlockTiming(*invocation.kernel))) << body;
    }
}

TEST(Rewrite, NvidiasAssemblerAcceptsEveryWorkload) {
    for (const Workload& workload : getWorkloadCatalogue()) {
        EXPECT_TRUE(isAcceptedByPtxas(instrumentKernel(WorkloadCache().makeInvocation(workload, {})).ptx))
            << workload.info.name;
    }
}

TEST(Rewrite, RejectsAnAccessThatItCannotInstrument) {
    const KernelInvocation invocation = makeSampleInvocation("out[i] = tex1Dfetch<int>(n, i);");
    EXPECT_THAT([&] { instrumentKernel(invocation); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("Line 3 uses tex")));
}

TEST(Rewrite, WritesTheVersionThatAnOlderDriverReads) {
    EXPECT_EQ(clampPtxVersion("//\n.version 9.0\nx", 12'040), "//\n.version 8.4\nx");
    EXPECT_EQ(clampPtxVersion(".version 9.0\nx", 12'080), ".version 8.7\nx");
    EXPECT_EQ(clampPtxVersion(".version 9.0\nx", 13'010), ".version 9.0\nx");
}

TEST(Rewrite, APrintfStubReturnsTheArgumentCount) {
    const auto kernel =
        interpreter::compileKernel(R"(__global__ void k(int* out) { *out = printf("%d %d", 1, 2); })");
    const std::string text =
        ptx::print(*kernel, {.replace = [&](size_t i) { return makePrintfStub(*kernel, i); }});
    const auto silent = std::make_shared<ptx::Kernel>(ptx::loadKernel(text, kernel->entry));
    const ExecutionResult result = interpreter::runKernel(
        interpreter::makeInvocation(silent, {1}, {1}, {interpreter::makeZeroBuffer("out", 1)}), {});
    EXPECT_EQ(result.printed.totalCalls, 0);
    EXPECT_EQ(interpreter::getBufferValues(result).at(0), 2);
}

}  // namespace
}  // namespace launchscope::cuda
