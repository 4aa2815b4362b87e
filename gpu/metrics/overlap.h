#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "data/launch.h"
#include "data/stream_timeline.h"

namespace launchscope {

/// How much the host-to-device copies, the kernels and the device-to-host copies overlapped, and what limited
/// that.
struct Overlap {
    struct Reason {
        std::string_view key;  ///< In JSON.
        std::string message;
    };

    std::array<double, 3> busyUs{};  ///< By OperationKind: how long at least one was under way.
    double spanUs = 0;               ///< From the first operation's start on the device to the last's end.
    std::vector<Reason> reasons;     ///< The most important first. Empty if the overlap is good.

    double getSerialUs() const { return busyUs[0] + busyUs[1] + busyUs[2]; }
    /// The gain over one engine at a time. Below 1 where the GPU waits for the host.
    double getAchievedGain() const;
    /// The gain if the busiest engine never waited.
    double getIdealGain() const;
    /// "Overlap 1.08× of an ideal 1.47×: 1.00 ms of copies and kernels took 926 µs."
    std::string formatSummary() const;
};

Overlap computeOverlap(const StreamTimeline& timeline, const Launch& launch);

}  // namespace launchscope
