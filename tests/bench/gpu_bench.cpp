// The GPU passes and the tuned workload, compared with plain CUDA (peers.cu).

#include "bench.h"
#include "cuda/cuda_backend.h"

namespace launchscope {
namespace {

Request makeTimedRequest(const char* workload, int64_t n) {
    return {.workload = workload, .n = Dim3{static_cast<uint64_t>(n)}, .timelines = false, .cpuTimes = false};
}

/// `speed_ratio` is above 1 if launchscope is faster.
void againstPeer(benchmark::State& state, const char* workload, std::optional<Timing> Timings::* time,
                 const char* peer) {
    Engine engine;
    if (!requireGpu(state, engine)) return;
    const LaunchResult result = engine.run(makeTimedRequest(workload, state.range(0)));
    const auto finished =
        runProgram("launchscope_peers", {peer, QString::number(state.range(0)), QString::number(512)});
    if (!finished || !(result.timings.*time)) return state.SkipWithError("A run failed.");
    const double ownMs = (result.timings.*time)->ms;
    const double peerMs = finished->output.trimmed().toDouble();
    state.counters["ours_us"] = 1e3 * ownMs;
    state.counters["peer_us"] = 1e3 * peerMs;
    state.counters["speed_ratio"] = peerMs / ownMs;
    reportTime(state, ownMs);
}

/// Times the instrumented kernel and its trace compaction, relative to the uninstrumented kernel.
void tracePass(benchmark::State& state, const char* workload) {
    Engine engine;
    if (!requireGpu(state, engine)) return;
    const LaunchResult plain = engine.run(makeTimedRequest(workload, state.range(0)));
    cuda::CudaBackend gpu(*plain.gpu);
    const auto traceOnce = [&] {
        gpu.execute(*plain.invocation, {}, {});
        return gpu.getLastTraceMs();
    };
    const double ms = measureRepeatedly(traceOnce, {}).ms;
    state.counters["times_plain"] = ms / plain.timings.gpuKernel->ms;
    reportTime(state, ms);
}

BENCHMARK_CAPTURE(tracePass, add, "add")
    ->Arg(1 << 22)
    ->Arg(10'000'019)
    ->Arg(1 << 28)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tracePass, matmul, "matmul")->Arg(1024)->Arg(1500)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tracePass, matmul_tiled, "matmul-tiled")->Arg(1024)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tracePass, transpose, "transpose")->Arg(3000)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tracePass, blur, "blur")->Arg(3000)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tracePass, printing, "add-grid-stride")->Arg(65'536)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(againstPeer, add_kernel_harness, "add", &Timings::gpuKernel, "harness")
    ->Arg(1000)
    ->Arg(300'007)
    ->Arg(1 << 22)
    ->Arg(1 << 26)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(againstPeer, add_total_harness, "add", &Timings::gpuTotal, "blocking")
    ->Arg(1 << 22)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(againstPeer, tuned_kernel_cub, "add-tuned", &Timings::gpuKernel, "cub")
    ->Arg(1 << 22)
    ->Arg(10'000'019)
    ->Arg(1 << 24)
    ->Arg(1 << 28)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(againstPeer, tuned_total_blocking, "add-tuned", &Timings::gpuTotal, "blocking")
    ->Arg(1 << 22)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(againstPeer, tuned_total_upload, "add-tuned", &Timings::gpuTotal, "upload")
    ->Arg(1 << 26)
    ->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
