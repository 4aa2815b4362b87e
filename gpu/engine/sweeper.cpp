#include "engine/sweeper.h"

#include <utility>

#include "data/launch_format.h"
#include "engine/sweep_values.h"
#include "execution/sampler.h"
#include "metrics/performance.h"
#include "metrics/sweep_conclusions.h"
#include "metrics/timing_status.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// A default sweep over N or work ends after a point this slow, since the next takes four times as long.
constexpr double kSlowPointMs = 1200;

std::vector<Dim3> sortAndDeduplicate(std::vector<Dim3> values) {
    std::ranges::sort(values, {}, [](const Dim3& size) { return std::tuple(size.volume(), size.x, size.y); });
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

Request applySweepValue(Request request, SweepAxis axis, const Dim3& value) {
    if ((axis == SweepAxis::Streams || axis == SweepAxis::Work) && value.rank() > 1)
        throw InputError(
            formatText("A sweep over {} takes counts, not {}.", getEnumName(axis), formatSize(value)));
    switch (axis) {
        case SweepAxis::N: request.n = value; break;
        case SweepAxis::Grid: request.grid = GridChoice{value}; break;
        case SweepAxis::Streams: request.streams = value.x; break;
        case SweepAxis::Work: request.work = value.x; break;
        default: request.block = value;
    }
    return request;
}

SweepPoint makeSweepPoint(const LaunchResult& result, const Request& request, const Dim3& value) {
    SweepPoint point{request, result.launch, value, result.verdict};
    const auto error = std::ranges::find(result.findings, Severity::Error, &Finding::severity);
    if (error != result.findings.end()) {
        point.problem = error->message;
    } else if (result.verdict == Verdict::Wrong || !result.trace) {
        point.problem = "The output differs from the reference.";
    } else {
        point.timings = result.timings;
        point.bytes = countAccessedBytes(*result.trace);
    }
    return point;
}

class Sweeper {
public:
    Sweeper(const SweepPlan& plan, const RunLaunch& run, const TaskControl& control,
            const std::function<void(const Sweep&)>& publish)
        : run_(run),
          control_(control),
          publish_(publish),
          sweep_{plan},
          usesDefaultValues_(plan.values.empty()) {}

    Sweep finish() && {
        runBase();
        publish_(sweep_);
        if (sweep_.plan.over == SweepAxis::Best) {
            searchBestLaunch();
        } else {
            runAllPoints();
        }
        if (inputErrorCount_ != 0 && inputErrorCount_ == sweep_.points.size())
            throw InputError(sweep_.points.front().problem);
        sweep_.finished = true;
        publish_(sweep_);
        return std::move(sweep_);
    }

private:
    LaunchResult runWithoutTimelines(Request request, bool cpuTimes) {
        throwIfStopped(control_.stop);
        request.timelines = false;
        request.recordedTimes = false;  // A few recorded points would not lie on the model's curve.
        request.cpuTimes = cpuTimes;
        return run_(request, {control_.stop});
    }

    void runBase() {
        SweepPlan& plan = sweep_.plan;
        control_.progress("Sweeping", 0);
        sweep_.base = runWithoutTimelines(plan.request, false);
        sweep_.current = makeSweepPoint(sweep_.base, plan.request, {});
        sweep_.base.dropTrace();
        plan.values = sortAndDeduplicate(usesDefaultValues_ ? getDefaultSweepValues(plan.over, sweep_.base)
                                                            : plan.values);
        if (plan.over == SweepAxis::BlockByGrid)
            plan.grids = sortAndDeduplicate(
                plan.grids.empty() ? getDefaultSweepGrids(plan.values, sweep_.base) : plan.grids);
    }

    void addNote(const std::string& message) {
        if (sweep_.note.find(message) == std::string::npos)
            sweep_.note += (sweep_.note.empty() ? "" : " ") + message;
    }

    void runPoint(const Request& request, const Dim3& value, size_t plannedCount) {
        try {
            const LaunchResult result = runWithoutTimelines(request, sweep_.affectsCpuTimes());
            sweep_.points.push_back(makeSweepPoint(result, request, value));
            if (result.modelledGpu) sweep_.base.modelledGpu = result.modelledGpu;
            if (sweep_.points.back().problem.empty() && result.gpuTimingStatus.isUnavailable())
                addNote("GPU times are missing. " + describeGpuTimingStatus(result));
            // The points' notes differ only in a count, so only the first is reported.
            if (!result.timings.note.empty() && !std::exchange(hasTimingNote_, true))
                addNote(formatText("From {}: {}", formatPointLabel(sweep_, sweep_.points.back()),
                                   result.timings.note));
            for (const std::string& notice : result.notices) addNote(notice);
        } catch (const InputError& error) {
            const Launch requested{.grid = request.grid.value_or(GridChoice{}).blocks.value_or(Dim3{}),
                                   .block = value};
            sweep_.points.push_back(
                {.request = request, .launch = requested, .value = value, .problem = error.what()});
            ++inputErrorCount_;
        }
        control_.progress("Sweeping", std::min(1.0, double(sweep_.points.size()) / double(plannedCount)));
        publish_(sweep_);
    }

    void runAllPoints() {
        SweepPlan& plan = sweep_.plan;
        for (size_t i = 0; i < plan.values.size(); ++i) {
            const Dim3 value = plan.values[i];
            const Request request = applySweepValue(plan.request, plan.over, value);
            const Stopwatch stopwatch;
            if (plan.over != SweepAxis::BlockByGrid) runPoint(request, value, plan.values.size());
            for (const Dim3& grid : plan.grids)
                runPoint(applySweepValue(request, SweepAxis::Grid, grid), value,
                         plan.values.size() * plan.grids.size());
            if (usesDefaultValues_ && sweep_.affectsCpuTimes() && stopwatch.ms() > kSlowPointMs &&
                i + 1 < plan.values.size()) {
                plan.values.resize(i + 1);
                addNote("Larger values would be slow, and are left out.");
            }
        }
    }

    /// Returns the point with the fastest kernel so far. It is the current launch unless another is clearly
    /// faster.
    SweepPoint findFastestShape() const {
        const SweepPoint* shape = &sweep_.current;
        for (const SweepPoint& point : sweep_.points) {
            const auto& time = point.timings.gpuKernel;
            if (time && (!shape->timings.gpuKernel || isClearlyFaster(*time, *shape->timings.gpuKernel)))
                shape = &point;
        }
        return *shape;
    }

    void searchBestLaunch() {
        if (sweep_.base.verdict == Verdict::Unchecked) {
            throw InputError(
                "This kernel has no reference, so a faster launch could be wrong unnoticed. Give its "
                "expected output, or sweep one setting.");
        }
        const SweepPlan& plan = sweep_.plan;
        const Device* device = getTimedDevice(sweep_.base);
        const bool isGridStride = usesGridStrideLoop(sweep_.base) && device != nullptr;
        const size_t plannedCount = plan.values.size() * (isGridStride ? 2 : 1) + 7;
        for (const Dim3& block : plan.values) {
            Request request = applySweepValue(plan.request, SweepAxis::Block, block);
            request.grid = GridChoice{};
            runPoint(request, block, plannedCount);
            if (!isGridStride) continue;
            request.grid = GridChoice{Dim3{uint64_t{8} * device->multiprocessors}};
            runPoint(request, block, plannedCount);
        }
        const SweepPoint shape = findFastestShape();
        if (!shape.timings.gpuKernel) return;
        using enum HostMemory;
        for (const auto& [memory, streams] : {std::pair{Pageable, 1},
                                              {Pinned, 1},
                                              {Pinned, 2},
                                              {Pinned, 4},
                                              {Pinned, 8},
                                              {Pinned, 16},
                                              {Mapped, 1}}) {
            Request request = shape.request;
            request.memory = memory;
            request.streams = streams;
            if (!isGridStride) request.grid = GridChoice{};
            if (!request.file) request.segment = divideRoundingUp(shape.launch.elements(), streams);
            if (streams == 1 || !request.file) runPoint(request, shape.launch.block, plannedCount);
        }
    }

    const RunLaunch& run_;
    const TaskControl& control_;
    const std::function<void(const Sweep&)>& publish_;
    Sweep sweep_;
    bool usesDefaultValues_;
    bool hasTimingNote_ = false;
    size_t inputErrorCount_ = 0;
};

}  // namespace

Sweep runSweep(const SweepPlan& plan, const RunLaunch& run, const TaskControl& control,
               const std::function<void(const Sweep&)>& publish) {
    if (!plan.grids.empty() && plan.over != SweepAxis::BlockByGrid)
        throw InputError("Only a sweep over block-by-grid takes a list of grids.");
    if (plan.over == SweepAxis::N && !plan.request.inputs.empty())
        throw InputError("The input files set N, so a sweep over N needs generated data.");
    return Sweeper(plan, run, control, publish).finish();
}

}  // namespace launchscope
