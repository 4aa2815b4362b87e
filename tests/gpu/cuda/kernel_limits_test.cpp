#include "gpu/cuda/on_gpu.h"
#include "gpu/engine/limit_kernels.h"
#include "gpu/source/user_kernel.h"
#include "metrics/timing_status.h"
#include "support/text.h"

namespace launchscope {
namespace {

Request makeTimedGpuRequest(std::string text, std::string_view n = "", std::string_view block = "") {
    Request request = makeFileRequest(std::move(text), n, block);
    request.backend = BackendChoice::Gpu;
    request.timing = true;
    return request;
}

void expectTimedOnGpu(const LaunchResult& result) {
    EXPECT_EQ(joinMessages(result), "");
    EXPECT_THAT(result.notices, testing::IsEmpty());
    EXPECT_TRUE(result.gpu && result.timings.gpuKernel && result.blocks) << describeGpuTimingStatus(result);
}

TEST_F(OnGpu, RunsOptedInSharedMemoryUpToTheDevicesLimit) {
    const uint64_t limit = getDevice().limits.optInSharedBytesPerBlock;
    ASSERT_GE(limit, 65'536);
    for (const uint64_t bytes : {uint64_t{49'156}, limit}) {
        const LaunchResult result =
            engine.run(makeTimedGpuRequest(makeSharedMemoryProgram(bytes, makeOptInCall(bytes))));
        expectTimedOnGpu(result);
        ASSERT_TRUE(result.trace);
        EXPECT_EQ(result.trace->buffers[0].values.number(0), 63);
    }
    for (const std::string& text :
         {makeSharedMemoryProgram(49'156, ""), makeSharedMemoryProgram(limit + 4, makeOptInCall(limit + 4))})
        EXPECT_EQ(engine.run(makeTimedGpuRequest(text)).verdict, Verdict::LaunchRejected);
}

TEST_F(OnGpu, RejectsTheSameBlocksAsTheDriverForTheirRegisters) {
    const auto runWithBlock = [&](uint64_t threadCount) {
        return engine.run(makeTimedGpuRequest(makeRegisterHeavyKernel(), "256", toString(threadCount)));
    };
    uint64_t maxThreads = 1024;
    while (runWithBlock(maxThreads).verdict == Verdict::LaunchRejected) maxThreads -= 32;
    ASSERT_LT(maxThreads, 1024);
    const LaunchResult accepted = runWithBlock(maxThreads);
    expectTimedOnGpu(accepted);

    const cuda::Context context(getDevice().index);
    context.makeCurrent();
    const cuda::UninstrumentedKernel kernel(*accepted.invocation->kernel, accepted.invocation->kernel->text);
    int driverMaxThreads = 0;
    LAUNCHSCOPE_CU(cuFuncGetAttribute, &driverMaxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                   kernel.getFunction());
    EXPECT_EQ(maxThreads, driverMaxThreads);
}

TEST_F(OnGpu, RunsAFullBlockWhoseRegistersLaunchBoundsLimit) {
    expectTimedOnGpu(
        engine.run(makeTimedGpuRequest(makeRegisterHeavyKernel("__launch_bounds__(1024)"), "256", "1024")));
}

}  // namespace
}  // namespace launchscope
