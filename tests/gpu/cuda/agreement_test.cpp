// The GPU and the interpreter must produce the same results.

#include <set>

#include "data/launch_format.h"
#include "gpu/cuda/on_gpu.h"
#include "gpu/cuda/sample_kernels.h"
#include "gpu/engine/random_launch.h"
#include "metrics/timing_status.h"

namespace launchscope {
namespace {

std::vector<Finding> removeFixedRequests(std::vector<Finding> findings) {
    for (Finding& finding : findings) finding.fixedRequest.reset();
    return findings;
}

void expectSameResults(const LaunchResult& gpu, const LaunchResult& cpu) {
    ASSERT_TRUE(gpu.gpu && !cpu.gpu) << testing::PrintToString(gpu.notices);
    EXPECT_EQ(gpu.verdict, cpu.verdict);
    EXPECT_TRUE(removeFixedRequests(gpu.findings) == removeFixedRequests(cpu.findings));
    if (!cpu.trace) return;
    EXPECT_EQ(gpu.trace->idle, cpu.trace->idle);
    EXPECT_TRUE(gpu.trace->printed == cpu.trace->printed);
    for (size_t i = 0; i < cpu.trace->buffers.size(); ++i) {
        EXPECT_TRUE(haveSameAccesses(gpu.trace->buffers[i].accesses, cpu.trace->buffers[i].accesses)) << i;
        EXPECT_TRUE(haveSameBytes(gpu.trace->buffers[i].values, cpu.trace->buffers[i].values)) << i;
    }
}

TEST_F(OnGpu, RandomLaunchesAgreeWithTheInterpreter) {
    RandomLaunches launches(2);
    for (int i = 0; i < 300 && !HasFailure(); ++i) {
        Request request = launches.next(i % 10 == 0 ? 300'000 : 20'000);
        const LaunchResult onGpu = engine.run(request);
        request.backend = BackendChoice::Cpu;
        SCOPED_TRACE(describeLaunch(request.workload, onGpu.launch));
        expectSameResults(onGpu, engine.run(request));
    }
}

TEST_F(OnGpu, ALargeOutputThatDiffersLateOrNotAtAllAgreesWithTheInterpreter) {
    for (const uint64_t blocks : {1, 9000, 9765, 9766}) {
        Request request{.n = Dim3{5'000'000}, .grid = GridChoice{Dim3{blocks}}, .timing = false};
        const LaunchResult onGpu = engine.run(request);
        request.backend = BackendChoice::Cpu;
        expectSameResults(onGpu, engine.run(request));
    }
}

TEST_F(OnGpu, LanesThatShareElementsAgreeWithTheInterpreter) {
    for (const char* workload : {"matmul", "blur", "grayscale", "transpose", "histogram", "branch"}) {
        for (const Dim3& block : {Dim3{16, 16}, {8, 8}, {1, 64}, {2, 48}, {32, 4}, {12, 9}, {4, 4, 4}}) {
            Request request{.workload = workload, .n = Dim3{70, 131}, .block = block, .timing = false};
            const LaunchResult onGpu = engine.run(request);
            request.backend = BackendChoice::Cpu;
            const LaunchResult onCpu = engine.run(request);
            ASSERT_TRUE(onGpu.gpu);
            for (size_t i = 0; i < onCpu.trace->buffers.size(); ++i) {
                EXPECT_TRUE(
                    haveSameAccesses(onGpu.trace->buffers[i].accesses, onCpu.trace->buffers[i].accesses))
                    << workload << ", block " << formatSize(block) << ", buffer " << i;
            }
        }
    }
}

/// Returns the verdict and the kinds of finding, except those that a race or uninitialised shared memory
/// makes nondeterministic.
std::pair<Verdict, std::set<FindingKind>> getDeterministicOutcome(const LaunchResult& result) {
    std::set<FindingKind> kinds;
    for (const Finding& finding : result.findings) kinds.insert(finding.kind);
    if (!kinds.contains(FindingKind::Race) && !kinds.contains(FindingKind::UninitializedRead))
        return {result.verdict, kinds};
    kinds.erase(FindingKind::WrongResult);
    return {Verdict::Unchecked, kinds};
}

TEST_F(OnGpu, EveryWorkloadAgreesWithTheInterpreterAndCorrectOnesAreTimed) {
    for (const WorkloadInfo& workload : listWorkloads()) {
        SCOPED_TRACE(workload.name);
        const LaunchResult onGpu = engine.run({.workload = workload.name, .cpuTimes = false});
        const LaunchResult onCpu =
            engine.run({.workload = workload.name, .backend = BackendChoice::Cpu, .timing = false});
        EXPECT_EQ(getDeterministicOutcome(onGpu), getDeterministicOutcome(onCpu));
        if (workload.name.ends_with("-broken")) continue;
        EXPECT_TRUE(onGpu.gpu) << testing::PrintToString(onGpu.notices);
        EXPECT_EQ(onGpu.verdict, Verdict::Correct);
        EXPECT_TRUE(onGpu.timings.gpuKernel) << describeGpuTimingStatus(onGpu);
    }
}

TEST_F(OnGpu, SampleKernelsAgreeWithTheInterpreter) {
    cuda::CudaBackend gpu(getDevice());
    for (const std::string_view body : kSampleBodies) {
        SCOPED_TRACE(body);
        const KernelInvocation invocation = makeSampleInvocation(body);
        const ExecutionResult traced = gpu.execute(invocation, {}, {});
        const ExecutionResult interpreted = interpreter::runKernel(invocation, {});
        EXPECT_EQ(interpreter::formatFaults(traced), interpreter::formatFaults(interpreted));
        EXPECT_EQ(interpreter::getBufferValues(traced), interpreter::getBufferValues(interpreted));
        EXPECT_EQ(traced.idle, interpreted.idle);
        EXPECT_TRUE(traced.printed == interpreted.printed);
        for (size_t i = 0; i < 2; ++i)
            EXPECT_TRUE(haveSameAccesses(traced.buffers[i].accesses, interpreted.buffers[i].accesses));
    }
}

TEST_F(OnGpu, TheContextSurvivesAnInfiniteLoopAndATrap) {
    cuda::CudaBackend gpu(getDevice());
    KernelInvocation endless =
        makeSampleInvocation("for (int k = i; k != n + 100; k += in[0]) atomicAdd(out, 1);");
    endless.loopBudget = 10'000;
    const ExecutionResult stopped = gpu.execute(endless, {}, {});
    EXPECT_FALSE(stopped.complete);
    EXPECT_EQ(stopped.faults.at(0).kind, FindingKind::LoopLimitExceeded);

    const ExecutionResult trapped = gpu.execute(makeSampleInvocation("assert(i != 77);"), {}, {});
    EXPECT_EQ(std::tuple(trapped.faults.at(0).kind, trapped.faults.at(0).thread),
              std::tuple(FindingKind::Trap, 77));
    EXPECT_EQ(trapped.faults.at(0).detail,
              interpreter::runKernel(makeSampleInvocation("assert(i != 77);"), {}).faults.at(0).detail);
    EXPECT_EQ(interpreter::getBufferValues(
                  gpu.execute(makeSampleInvocation("if (i < n) out[i] = i;"), {}, {}))[449],
              449);
}

}  // namespace
}  // namespace launchscope
