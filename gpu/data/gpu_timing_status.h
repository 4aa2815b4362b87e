#pragma once

#include <string>

namespace launchscope {

enum class NoGpuTimesReason {
    None,  ///< The times are there, or may still come.
    LaunchRejected,
    TimingDisabled,
    UnsafeKernel,
    KernelNotModelled,
    PrintfNotModelled,
    ModelledMemoryExceeded,
    GpuFailed,
    OutputMismatch,
    SavedBeforeTiming,
    Other,  ///< Only GpuTimingStatus::detail says why.
};

/// Why a launch has no GPU times or timelines. describeGpuTimingStatus() words it.
struct GpuTimingStatus {
    NoGpuTimesReason reason = NoGpuTimesReason::None;
    std::string detail;  ///< A message from elsewhere, such as the driver's reason for offering no GPU.

    bool isUnavailable() const { return reason != NoGpuTimesReason::None; }
};

}  // namespace launchscope
