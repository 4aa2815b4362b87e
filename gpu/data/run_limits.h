#pragma once

#include <cstdint>

namespace launchscope {

constexpr uint32_t kWarpSize = 32;

// launchscope's own limits. Exceeding one is an InputError, whereas exceeding a device's limit is a finding.
constexpr uint64_t kMaxElements = (uint64_t{1} << 31) - 1;
constexpr uint64_t kMaxThreads = uint64_t{1} << 32;
constexpr uint64_t kMaxStreams = 128;
constexpr uint64_t kMaxSegments = 65'536;
constexpr uint64_t kMaxWork = 100'000;
constexpr uint64_t kMaxSourceBytes = uint64_t{1} << 20;

/// A launch with more blocks has no SM timeline.
constexpr uint64_t kMaxTimelineBlocks = uint64_t{1} << 22;

/// Up to this many kernels are queued whole before they are timed. The driver's queue holds about a thousand,
/// and a call blocks when it is full.
constexpr uint32_t kMaxGatedLaunchCount = 128;

/// Calls of printf whose text is kept. The rest are counted.
constexpr uint64_t kMaxPrintfCalls = 10'000;

}  // namespace launchscope
