#include "timing_model/schedule.h"

#include <algorithm>

#include "data/run_limits.h"
#include "execution/operations.h"
#include "timing_model/stream_simulator.h"

namespace launchscope::model {
namespace {

/// The driver stages pageable memory through its pinned buffer in chunks of this size. The bus transfers one
/// chunk while the host copies the next.
constexpr double kStagingChunkBytes = 1 << 20;

/// Simulates the host's asynchronous and blocking API calls.
class HostSimulator {
public:
    HostSimulator(const Profile& profile, const ModelInput& input, bool isKernelOnly)
        : costs_(profile.costs),
          launch_(input.invocation.launch),
          simulator_(profile, launch_.streams),
          gated_(isKernelOnly && launch_.segments <= kMaxGatedLaunchCount) {
        const DataResidency residency = isKernelOnly                           ? DataResidency::Memory
                                        : launch_.memory == HostMemory::Mapped ? DataResidency::Host
                                                                               : DataResidency::JustUploaded;
        kernel_ = estimateKernelCost(profile, input, launch_.segment(0), residency);
        lastKernel_ = estimateKernelCost(profile, input, launch_.segment(launch_.segments - 1), residency);
        stagingTime_ =
            costs_.coldStaging.interpolate(static_cast<double>(input.getBufferBytes())) / costs_.stagingRate;
    }

    void issue(Operation& operation) {
        operation.host.begin = now_;
        if (operation.kind == OperationKind::Kernel) {
            launch(operation);
        } else if (launch_.memory == HostMemory::Pageable) {
            copyStaged(operation);
        } else {
            now_ += costs_.copyCall;
            submit(operation, now_, computeBusTime(operation, operation.bytes));
            if (launch_.blocking()) waitForLast();
        }
        operation.host.end = now_;
    }

    void finish(StreamTimeline& timeline) {
        timeline.wait = {now_, now_};
        for (size_t i = 0; i < timeline.operations.size(); ++i) {
            timeline.wait.end = std::max(timeline.wait.end, simulator_.waitFor(i) + costs_.wake);
            timeline.operations[i].device = simulator_.getTask(i).interval;
        }
    }

private:
    void submit(const Operation& operation, double at, double exclusive, double shared = 0) {
        simulator_.submit({operation.kind, operation.stream, at + costs_.submission, exclusive, shared});
        ++submittedCount_;
    }

    void waitForLast() { now_ = std::max(now_, simulator_.waitFor(submittedCount_ - 1) + costs_.wake); }

    double computeBusTime(const Operation& copy, double bytes) const {
        return copy.kind == OperationKind::Upload
                   ? costs_.uploadSetUp * costs_.uploadSetUpBySize.interpolate(bytes) +
                         bytes / costs_.uploadRate
                   : costs_.downloadSetUp + bytes / costs_.downloadRate;
    }

    void launch(const Operation& operation) {
        const KernelCost& cost = operation.segment + 1 == launch_.segments ? lastKernel_ : kernel_;
        if (!gated_) now_ += costs_.launchCall;
        const double exclusive = std::max(cost.exclusive, costs_.kernelSetUp);
        submit(operation, now_, exclusive, cost.duration - exclusive);
    }

    void copyStaged(const Operation& copy) {
        const bool upload = copy.kind == OperationKind::Upload;
        const double bytes = copy.bytes;
        const double chunk = std::min(bytes, kStagingChunkBytes);
        const double staging =
            costs_.stagingCall +
            bytes * stagingTime_ *
                (upload ? costs_.uploadStaging : costs_.downloadStaging).interpolate(bytes);
        const double unoverlapped = staging * chunk / bytes;
        const double onDevice = staging - unoverlapped + computeBusTime(copy, chunk);
        if (upload && launch_.blocking() && submittedCount_ != 0) waitForLast();
        now_ += costs_.copyCall;
        submit(copy, upload ? now_ + unoverlapped : now_, onDevice);
        if (!upload) waitForLast();
        now_ += upload ? staging : unoverlapped;
    }

    const Costs& costs_;
    const Launch& launch_;
    StreamSimulator simulator_;
    bool gated_;
    KernelCost kernel_;
    KernelCost lastKernel_;
    double stagingTime_ = 0;  ///< For each byte.
    double now_ = 0;
    size_t submittedCount_ = 0;
};

Timing makeModelledTiming(double microseconds) {
    const double ms = microseconds / 1e3;
    return {.ms = ms, .lowMs = ms, .highMs = ms, .source = TimeSource::Modelled};
}

}  // namespace

StreamTimeline simulateStreams(const Profile& profile, const ModelInput& input,
                               std::optional<OperationKind> only) {
    StreamTimeline timeline{.operations = planOperations(input.invocation),
                            .source = TimeSource::Modelled,
                            .method = "the schedule model"};
    if (only)
        std::erase_if(timeline.operations,
                      [&](const Operation& operation) { return operation.kind != only; });
    HostSimulator host(profile, input, only == OperationKind::Kernel);
    for (Operation& operation : timeline.operations) host.issue(operation);
    host.finish(timeline);
    return timeline;
}

Timings predictTimes(const Profile& profile, const ModelInput& input) {
    const Costs& costs = profile.costs;
    const auto simulateOnly = [&](OperationKind kind) {
        return simulateStreams(profile, input, kind).wait.end;
    };
    Timings timings{.gpuKernel = makeModelledTiming(simulateOnly(OperationKind::Kernel) - costs.wake -
                                                    costs.submission + costs.eventPair),
                    .gpuTotal = makeModelledTiming(simulateStreams(profile, input).wait.end)};
    if (input.invocation.launch.memory != HostMemory::Mapped) {
        timings.gpuUpload = makeModelledTiming(simulateOnly(OperationKind::Upload));
        timings.gpuDownload = makeModelledTiming(simulateOnly(OperationKind::Download));
    }
    return timings;
}

}  // namespace launchscope::model
