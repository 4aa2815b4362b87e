#include "timing_model/model.h"

#include "execution/timing_notes.h"
#include "support/format.h"
#include "timing_model/schedule.h"

namespace launchscope::model {

ModelInput makeModelInput(const KernelInvocation& invocation, const LaunchResult& result,
                          const Device& device) {
    const auto resources = result.kernel.resources.find(device.architecture());
    return {invocation, resources != result.kernel.resources.end() ? resources->second : KernelResources{},
            result.kernel.builtins.contains("gridDim.x")};
}

std::expected<GpuTimes, NoGpuTimesReason> modelGpuTimes(const KernelInvocation& invocation,
                                                        const LaunchResult& result) {
    const uint64_t printCalls = result.trace->printed.totalCalls;
    if (isTimedWithPrintf(printCalls)) return std::unexpected(NoGpuTimesReason::PrintfNotModelled);
    const Profile profile =
        result.request.profile.empty() ? getDefaultProfile() : parseProfile(result.request.profile);
    const ModelInput input = makeModelInput(invocation, result, profile.device);
    if (input.getBufferBytes() > profile.device.memoryBytes)
        return std::unexpected(NoGpuTimesReason::ModelledMemoryExceeded);

    GpuTimes times{profile.device, predictTimes(profile, input)};
    times.timings.note = formatPrintfWarning(printCalls);
    if (!result.request.timelines) return times;
    times.streams = std::make_shared<StreamTimeline>(simulateStreams(profile, input));
    if (invocation.launch.blocks() <= kMaxTimelineBlocks)
        times.blocks = std::make_shared<BlockTimeline>(assignBlocksToSms(profile, input));
    return times;
}

}  // namespace launchscope::model
