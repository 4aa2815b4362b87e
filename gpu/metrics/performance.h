#pragma once

#include <optional>
#include <string>

#include "data/launch_result.h"
#include "metrics/occupancy.h"

// Figures that follow from a run's trace and times, for reports and pictures alike.

namespace launchscope {

/// Returns the GPU whose measured, recorded or modelled times `result` has, or null.
const Device* getTimedDevice(const LaunchResult& result);

/// Returns "measured", "recorded on NVIDIA H100" or "modelled on NVIDIA H100".
std::string describeSource(const LaunchResult& result, TimeSource source);

/// Returns which machines the times come from, or an empty string if all were measured in this run.
std::string describeTimingSource(const LaunchResult& result);

/// Returns the minimum memory traffic of the trace: each element counts once if read, and once if written.
uint64_t countAccessedBytes(const Trace& trace);

struct Throughput {
    double gbPerSecond = 0;
    std::optional<double> fractionOfPeak;

    /// "2,678 GB/s, 80% of peak"
    std::string text() const;
};

/// Returns the kernel's throughput without copies, or nothing if it was not timed.
std::optional<Throughput> computeThroughput(const Timings& timings, uint64_t bytes, const Device* device);

/// "2.10× as fast", "1.30× as slow", or "no different" where the spreads overlap or the gap is under 2%.
std::string describeChange(const Timing& now, const Timing& before);
bool isClearlyFaster(const Timing& one, const Timing& other);

/// The settings in which `result` differs from `other`: "block 128, pinned memory".
std::string describeDifference(const LaunchResult& result, const LaunchResult& other);

/// Returns the architecture of the timed device, or else one that the kernel was assembled for, or else 0.
int getDefaultArchitecture(const LaunchResult& result);

/// Returns the kernel's occupancy, by default at the launch's block size. Returns nothing for a rejected
/// launch, or for an architecture that is unknown or that the kernel was not assembled for.
std::optional<Occupancy> computeKernelOccupancy(const LaunchResult& result, int architecture,
                                                uint64_t blockThreads = 0);

/// "100%: 4 blocks and 64 of 64 warps on an SM, limited by warps"
std::string describeOccupancy(const Occupancy& occupancy);

}  // namespace launchscope
