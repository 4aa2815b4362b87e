// The timing model compared with the GPU, on launches that were not used for calibration.

#include <algorithm>
#include <cmath>

#include "bench.h"
#include "engine/calibration.h"
#include "execution/sampler.h"
#include "timing_model/model.h"
#include "timing_model/schedule.h"
#include "workloads/workload_cache.h"

namespace launchscope {
namespace {

/// Reports the error of the end-to-end time in percent, with a newly measured profile and the built-in one.
void modelError(benchmark::State& state) {
    Engine engine;
    if (!requireGpu(state, engine)) return;
    const Stopwatch profiling;
    const std::map<std::string, model::Profile> profiles{
        {"fresh", model::parseProfile(measureProfile(engine, 0))}, {"shipped", model::getDefaultProfile()}};
    const double profilingMs = profiling.ms();
    std::map<std::string, std::vector<double>> errors;
    WorkloadCache kernels;
    for (const Request& request : generateCalibrationRequests(kCalibrationSeed + 100, state.range(0))) {
        const LaunchResult result = engine.run(request);
        const KernelInvocation invocation =
            kernels.makeInvocation(findWorkload(request.workload), result.launch);
        for (const auto& [name, profile] : profiles) {
            const Timings predicted =
                predictTimes(profile, model::makeModelInput(invocation, result, profile.device));
            errors[name].push_back(100 *
                                   std::abs(predicted.gpuTotal->ms / result.timings.gpuTotal.value().ms - 1));
        }
    }
    for (const auto& [name, all] : errors) {
        state.counters[name + "_median"] = summariseSamples(all).ms;
        state.counters[name + "_worst"] = std::ranges::max(all);
    }
    reportTime(state, profilingMs);
}

BENCHMARK(modelError)->Arg(80)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
