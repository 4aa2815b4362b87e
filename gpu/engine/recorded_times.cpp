#include "engine/recorded_times.h"

#include <algorithm>

namespace launchscope {

const std::vector<Recording>& getBuiltInRecordings() {
    using namespace std::string_view_literals;
    static const std::vector<Recording> recordings = [] {
        std::vector<Recording> parsed;
        for (const std::string_view bytes : std::initializer_list<std::string_view>{
#include "shipped_recordings.inc"
             })
            parsed.push_back(readRecording(bytes, "A built-in recording"));
        return parsed;
    }();
    return recordings;
}

std::optional<GpuTimes> findRecordedTimes(const LaunchResult& result) {
    // A histogram's time depends on its data, and a profile selects a specific machine.
    if (result.request.file || !result.request.inputs.empty() || !result.request.profile.empty())
        return std::nullopt;
    const auto found = std::ranges::find_if(getBuiltInRecordings(), [&](const Recording& recording) {
        return recording.result.launch == result.launch &&
               recording.result.kernel.source == result.kernel.source;
    });
    if (found == getBuiltInRecordings().end()) return std::nullopt;
    const LaunchResult& recorded = found->result;
    GpuTimes times{recorded.gpu.value(), recorded.timings, recorded.streams, recorded.blocks};
    times.timings.cpuSerial = times.timings.cpuParallel = std::nullopt;
    return times;
}

const Sweep* findRecordedSweep(const SweepPlan& plan) {
    const auto makeKey = [](const SweepPlan& source) {
        Request request = source.request;
        request.device.reset();
        return std::tuple(std::move(request), source.over, source.values, source.grids);
    };
    const auto found = std::ranges::find_if(getBuiltInRecordings(), [&](const Recording& recording) {
        return recording.sweep && makeKey(recording.sweep->plan) == makeKey(plan);
    });
    return found != getBuiltInRecordings().end() ? found->sweep.get() : nullptr;
}

}  // namespace launchscope
