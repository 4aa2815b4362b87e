#include "workloads/cpu_timing.h"

#include <algorithm>

#include <tbb/partitioner.h>
#include <tbb/task_arena.h>

#include "support/parallel.h"
#include "support/sleep.h"
#include "workloads/reference_run.h"

namespace launchscope {
namespace {

/// Repeats a pass that is too short for the clock, so that a sample lasts about 20 µs.
template <class Pass>
Timing measurePass(const Pass& pass, const std::stop_token& stop, const StoppingRule& rule) {
    int repeatCount = 1;
    return measureRepeatedly(
        [&] {
            const Stopwatch stopwatch;
            for (int i = 0; i < repeatCount; ++i) pass();
            const double ms = stopwatch.ms() / repeatCount;
            throwIfStopped(stop);
            repeatCount = static_cast<int>(std::clamp(0.02 / ms, 1.0, 1000.0));
            return ms;
        },
        stop, rule);
}

}  // namespace

CpuTimes timeOnCpu(const Reference& reference, const KernelInvocation& invocation,
                   const std::stop_token& stop, const StoppingRule& rule) {
    ReferenceRun run(reference, invocation);
    const uint64_t elements = run.getElementCount();
    const auto compute = [&](IndexRange range) { run.compute(range, stop); };
    // Ranges begin on cache lines, and each core gets the same range in every sample, so its cache stays
    // warm.
    constexpr uint64_t kLine = 64;
    const auto computeInParallel = [&] {
        tbb::parallel_for(
            tbb::blocked_range<uint64_t>(0, divideRoundingUp(elements, kLine)),
            [&](const auto& lines) {
                compute({lines.begin() * kLine, std::min(lines.end() * kLine, elements)});
            },
            tbb::static_partitioner());
    };
    CpuTimes times;
    if (reference.split != Split::Sequential) times.parallel = measurePass(computeInParallel, stop, rule);
    times.serial = measurePass([&] { compute({0, elements}); }, stop, rule);

    // Retries a poor parallel time: the window paints the new trace at this moment, which can occupy a core.
    const bool canGainFromThreads = times.serial.ms > 0.02 && tbb::this_task_arena::max_concurrency() > 1;
    if (times.parallel && canGainFromThreads && times.parallel->ms > 0.8 * times.serial.ms) {
        sleepUnlessStopped(std::chrono::milliseconds(30), stop);
        times.parallel = measurePass(computeInParallel, stop, rule);
    }
    return times;
}

}  // namespace launchscope
