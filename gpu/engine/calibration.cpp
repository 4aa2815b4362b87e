#include "engine/calibration.h"

#include <cmath>
#include <random>

#include "metrics/timing_status.h"
#include "support/error.h"
#include "timing_model/fit.h"
#include "timing_model/model.h"
#include "workloads/workload_cache.h"

namespace launchscope {
namespace {

constexpr size_t kCalibrationLaunches = 240;

Request generateRandomRequest(std::mt19937& random) {
    const auto pickOneOf = [&]<class T>(std::initializer_list<T> choices) {
        return choices.begin()[random() % choices.size()];
    };
    const auto pickLogUniform = [&](double lowPower, double highPower) {
        return static_cast<uint64_t>(
            std::exp2(std::lerp(lowPower, highPower, static_cast<double>(random()) / 0x1p32)));
    };
    Request request{
        .workload = pickOneOf({"add", "add", "add", "add", "add", "add-tuned", "add-grid-stride"}),
        .timelines = false,
        .cpuTimes = false};
    const bool isGridStride = request.workload == "add-grid-stride";
    request.n = Dim3{pickLogUniform(isGridStride ? 14 : 8, isGridStride ? 21 : 24.5)};
    request.block = Dim3{pickOneOf({32U, 64U, 100U, 128U, 256U, 256U, 384U, 512U, 1024U})};
    request.streams = pickOneOf({1U, 1U, 1U, 2U, 3U, 4U, 8U, 16U});
    request.segment = divideRoundingUp(request.n->x, *request.streams * pickOneOf({1U, 1U, 1U, 2U, 4U, 16U}));
    if (random() % 2 == 0) request.segment = divideRoundingUp(*request.segment, 256) * 256;
    request.memory = pickOneOf({HostMemory::Pageable, HostMemory::Pageable, HostMemory::Pinned,
                                HostMemory::Pinned, HostMemory::Mapped});
    request.order = pickOneOf({IssueOrder::Depth, IssueOrder::Breadth});
    if (request.workload == "add" && random() % 2 == 0) request.work = pickLogUniform(4, 12.5);
    if (isGridStride) request.grid = GridChoice{Dim3{pickLogUniform(0, 10)}};
    return request;
}

}  // namespace

std::vector<Request> generateCalibrationRequests(uint32_t seed, size_t count) {
    std::mt19937 random(seed);
    std::vector<Request> requests(count);
    for (Request& request : requests) request = generateRandomRequest(random);
    return requests;
}

std::string measureProfile(Engine& engine, std::optional<int> device, const TaskControl& control) {
    model::Profile profile;
    std::vector<model::Measurement> measurements;
    WorkloadCache kernels;
    for (Request request : generateCalibrationRequests(kCalibrationSeed, kCalibrationLaunches)) {
        control.progress("Timing launches", static_cast<double>(measurements.size()) / kCalibrationLaunches);
        request.backend = BackendChoice::Gpu;
        request.device = device;
        const LaunchResult result = engine.run(request, {control.stop});
        if (!result.gpu || !result.timings.gpuTotal)
            throw InputError("The GPU could not be timed. " + describeGpuTimingStatus(result));
        profile.device = *result.gpu;
        profile.host = result.cpu.name;
        const KernelInvocation invocation =
            kernels.makeInvocation(findWorkload(request.workload), result.launch);
        measurements.push_back({model::makeModelInput(invocation, result, profile.device), result.timings});
    }
    control.progress("Fitting the model", 0);
    profile.costs.memoryRate = 0.8 * profile.device.peakBytesPerSecond / 1e6;
    return formatProfile(fitProfile(profile, measurements, control.stop));
}

}  // namespace launchscope
