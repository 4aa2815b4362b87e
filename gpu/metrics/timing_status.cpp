#include "metrics/timing_status.h"

#include "data/run_limits.h"
#include "support/format.h"

namespace launchscope {
namespace {

std::string_view describeReason(NoGpuTimesReason reason) {
    using enum NoGpuTimesReason;
    switch (reason) {
        case LaunchRejected: return "CUDA would reject this launch, so nothing ran.";
        case TimingDisabled: return "Timing is switched off.";
        case UnsafeKernel:
            return "Timing runs the kernel without guards, which is unsafe until the findings are fixed.";
        case KernelNotModelled: return "The schedule model covers only the built-in vector sums.";
        case PrintfNotModelled:
            return "The schedule model does not cover a kernel that is timed with its printf.";
        case ModelledMemoryExceeded: return "The buffers would not fit the modelled GPU.";
        case GpuFailed: return "The GPU failed while this was timed.";
        case OutputMismatch:
            return "Without its guards the kernel gave other values than in the trace, so its times are "
                   "withheld.";
        case SavedBeforeTiming: return "The run was saved before its timing had finished.";
        case None:
        case Other: break;
    }
    return "";
}

}  // namespace

std::string describeGpuTimingStatus(const LaunchResult& result) {
    const std::string& detail = result.gpuTimingStatus.detail;
    const std::string_view reason = describeReason(result.gpuTimingStatus.reason);
    return formatText("{}{}{}", detail, detail.empty() || reason.empty() ? "" : " ", reason);
}

std::string describeBlockTimelineStatus(const LaunchResult& result) {
    if (!result.streams || result.launch.blocks() <= kMaxTimelineBlocks) return "";
    return formatText("The SM timeline holds {}, and this launch has {}.",
                      formatCount(kMaxTimelineBlocks, "block"), formatGroupedInteger(result.launch.blocks()));
}

}  // namespace launchscope
