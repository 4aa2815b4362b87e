// Checks that the results of the timing passes are consistent. The benchmarks check the durations.

#include <thread>

#include "data/names.h"
#include "gpu/cuda/on_gpu.h"
#include "gpu/cuda/sample_kernels.h"
#include "gpu/timeline_checks.h"
#include "metrics/occupancy.h"
#include "metrics/timing_status.h"
#include "support/error.h"

namespace launchscope {
namespace {

TEST_F(OnGpu, EveryKindOfPipelineDownloadsTheCorrectOutput) {
    for (const auto memory : {HostMemory::Pageable, HostMemory::Pinned, HostMemory::Mapped}) {
        for (const auto& [streams, order] :
             {std::pair{1, IssueOrder::Depth}, {3, IssueOrder::Depth}, {3, IssueOrder::Breadth}}) {
            SCOPED_TRACE(std::string(getEnumName(memory)) + std::to_string(streams));
            const LaunchResult result = engine.run({.n = Dim3{100'003},
                                                    .streams = streams,
                                                    .segment = streams == 1 ? 100'003 : 9'999,
                                                    .memory = memory,
                                                    .order = order});
            ASSERT_EQ(describeGpuTimingStatus(result), "");
            EXPECT_EQ(result.timings.gpuUpload.has_value(), memory != HostMemory::Mapped);
            EXPECT_GT(result.timings.gpuKernel.value().samples, 0);
            expectConsistentTimelines(result, TimeSource::Measured);
        }
    }
}

TEST_F(OnGpu, TheTimelineComesFromCupti) {
    const LaunchResult result = engine.run({.workload = "add-streams"});
    EXPECT_EQ(result.streams->method, "CUPTI") << result.streams->noCuptiReason;
}

TEST_F(OnGpu, AnEarlierCorrectOutputDoesNotHideAnUndersizedGrid) {
    EXPECT_EQ(engine.run({.n = Dim3{1000}}).verdict, Verdict::Correct);
    const LaunchResult result = engine.run({.n = Dim3{1000}, .grid = GridChoice{Dim3{1}}});
    EXPECT_EQ(result.findings.at(0).count, 488U);
    EXPECT_EQ(result.trace->buffers[2].values.number(999), 0);
}

TEST_F(OnGpu, AnOverrunIsNeverRunUninstrumented) {
    const LaunchResult result = engine.run({.workload = "add3", .block = Dim3{1024}});
    EXPECT_TRUE(result.gpu && !result.timings.gpuKernel && !result.streams && !result.blocks);
}

TEST_F(OnGpu, ManyPrintfCallsAreLeftOutOfTheTiming) {
    EXPECT_EQ(engine.run({.workload = "add-grid-stride"}).timings.note, "");
    const LaunchResult result =
        engine.run({.workload = "add-grid-stride", .n = Dim3{200'000}, .block = Dim3{256}});
    EXPECT_EQ(result.trace->printed.totalCalls, 201'280U);
    EXPECT_THAT(result.timings.note, testing::HasSubstr("leave out the kernel's printf"));
}

TEST_F(OnGpu, ALongKernelCanBeCancelled) {
    cuda::CudaBackend gpu(getDevice());
    const KernelInvocation invocation =
        makeSampleInvocation("for (int k = 0; k < n * 9000; ++k) atomicAdd(out, 1);");
    gpu.execute(makeSampleInvocation("out[0] = 1;"), {}, {});
    std::stop_source stop;
    std::jthread canceller;
    const TaskControl control{stop.get_token(), [&](std::string_view, double) {
                                  canceller = std::jthread([&] {
                                      std::this_thread::sleep_for(std::chrono::milliseconds(20));
                                      stop.request_stop();
                                  });
                              }};
    EXPECT_THROW(gpu.execute(invocation, control, {}), Cancelled);
    EXPECT_EQ(gpu.execute(makeSampleInvocation("if (i == 0) out[0] = 1;"), {}, {})
                  .buffers[0]
                  .accesses.cell(0)
                  .writes()
                  .count,
              1U);
}

TEST_F(OnGpu, OccupancyEqualsTheDrivers) {
    const cuda::CudaBackend gpu(getDevice());
    for (const std::string_view body :
         {"out[i] = 1;", "__shared__ int s[5000]; s[in[i]] = i; out[i] = s[n];",
          "int a[90];\n#pragma unroll\nfor (int k = 0; k < 90; ++k) a[k] = in[k * n]; "
          "__syncthreads();\n#pragma unroll\nfor (int k = 0; k < 90; ++k) out[k * i] = a[k];"}) {
        const KernelInvocation invocation = makeSampleInvocation(body);
        const cuda::UninstrumentedKernel kernel(*invocation.kernel, invocation.kernel->text);
        for (int block = 1; block <= 1024; block += 31) {
            for (const size_t shared : {0, 3000, 24'000}) {
                int blocks = 0;
                LAUNCHSCOPE_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.getFunction(),
                               block, shared);
                ASSERT_EQ(
                    computeOccupancy(getDevice().architecture(), block, kernel.getResources(), shared).blocks,
                    blocks)
                    << body << block << " " << shared;
            }
        }
    }
}

}  // namespace
}  // namespace launchscope
