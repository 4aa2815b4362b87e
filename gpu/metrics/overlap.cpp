#include "metrics/overlap.h"

#include <algorithm>
#include <cmath>

#include "support/format.h"

namespace launchscope {
namespace {

/// From this gain on, no obstacles are reported.
constexpr double kGoodOverlap = 1.5;
/// A call costs the host a few microseconds, so operations this short cannot keep a GPU busy.
constexpr double kTinyOperationUs = 12;
constexpr double kDominanceRatio = 4;

double computeCoveredLength(std::vector<Interval> intervals) {
    std::ranges::sort(intervals, {}, &Interval::begin);
    double length = 0;
    double reach = -HUGE_VAL;
    for (const Interval& interval : intervals) {
        length += std::max(0.0, interval.end - std::max(reach, interval.begin));
        reach = std::max(reach, interval.end);
    }
    return length;
}

std::string describeTinySegments(const StreamTimeline& timeline, const Launch& launch) {
    const size_t calls = timeline.operations.size();
    return formatText(
        "The segments are tiny: the host needs {} just to issue {}, where one blocking pass needs {}. Use "
        "larger segments.",
        formatDuration(timeline.operations.back().host.end / 1e3), formatCount(calls, "call"),
        calls / launch.segments);
}

std::vector<Overlap::Reason> listOverlapObstacles(const Overlap& overlap, const StreamTimeline& timeline,
                                                  const Launch& launch) {
    std::vector<Overlap::Reason> reasons;
    double busy = 0;
    for (const Operation& operation : timeline.operations) busy += operation.device.length();
    if (launch.segments > 1 && busy / double(timeline.operations.size()) < kTinyOperationUs)
        reasons.push_back({"tiny_segments", describeTinySegments(timeline, launch)});
    if (launch.memory == HostMemory::Mapped) {
        reasons.push_back(
            {"mapped",
             "Mapped memory has no copies to overlap: the kernel itself reads and writes the host."});
        return reasons;
    }
    if (launch.streams == 1) {
        reasons.push_back(
            {"one_stream", "One stream runs its operations one after another. Use several streams."});
    } else if (launch.segments == 1) {
        reasons.push_back({"one_stream", "One segment uses only one stream. Use smaller segments."});
    }
    if (launch.memory == HostMemory::Pageable)
        reasons.push_back({"pageable", "Copies of pageable memory block the host. Use pinned memory."});
    const double kernel = overlap.busyUs[size_t(OperationKind::Kernel)];
    const double copies = overlap.getSerialUs() - kernel;
    if (copies > kDominanceRatio * kernel) {
        reasons.push_back(
            {"copies_dominate",
             formatText(
                 "The copies ({}) take far longer than the kernel ({}), so little can overlap. Add work.",
                 formatDuration(copies / 1e3), formatDuration(kernel / 1e3))});
    } else if (kernel > kDominanceRatio * copies) {
        reasons.push_back(
            {"kernel_dominates", "The kernel takes far longer than the copies, so little can overlap."});
    }
    if (reasons.empty() && launch.segments <= 4)
        reasons.push_back(
            {"few_segments", "With so few segments, the first upload and the last download run alone."});
    return reasons;
}

}  // namespace

double Overlap::getAchievedGain() const {
    return spanUs > 0 ? getSerialUs() / spanUs : 1;
}

double Overlap::getIdealGain() const {
    return getSerialUs() > 0 ? getSerialUs() / std::ranges::max(busyUs) : 1;
}

std::string Overlap::formatSummary() const {
    return formatText("Overlap {:.2f}× of an ideal {:.2f}×: {} of copies and kernels took {}.",
                      getAchievedGain(), getIdealGain(), formatDuration(getSerialUs() / 1e3),
                      formatDuration(spanUs / 1e3));
}

Overlap computeOverlap(const StreamTimeline& timeline, const Launch& launch) {
    Overlap overlap;
    if (timeline.operations.empty()) return overlap;
    std::array<std::vector<Interval>, 3> engines;
    Interval span = timeline.operations.front().device;
    for (const Operation& operation : timeline.operations) {
        engines.at(size_t(operation.kind)).push_back(operation.device);
        span = {std::min(span.begin, operation.device.begin), std::max(span.end, operation.device.end)};
    }
    std::ranges::transform(engines, overlap.busyUs.begin(), computeCoveredLength);
    overlap.spanUs = span.length();
    if (overlap.getAchievedGain() < kGoodOverlap)
        overlap.reasons = listOverlapObstacles(overlap, timeline, launch);
    return overlap;
}

}  // namespace launchscope
