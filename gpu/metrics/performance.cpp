#include "metrics/performance.h"

#include <cmath>

#include "data/launch_format.h"
#include "data/names.h"
#include "support/format.h"

namespace launchscope {

const Device* getTimedDevice(const LaunchResult& result) {
    if (result.modelledGpu) return &*result.modelledGpu;
    if (result.recordedGpu) return &*result.recordedGpu;
    return result.gpu ? &*result.gpu : nullptr;
}

std::string describeSource(const LaunchResult& result, TimeSource source) {
    const Device* device = getTimedDevice(result);
    const bool named = source != TimeSource::Measured && device != nullptr;
    return std::string(getEnumName(source)) + (named ? " on " + device->name : "");
}

std::string describeTimingSource(const LaunchResult& result) {
    const bool here = result.recordedOn.empty();
    const Device* device = getTimedDevice(result);
    if (device == nullptr || (result.gpu && here)) return {};
    if (result.gpu) return formatText("Recorded on {} and its host, {}.", device->name, result.recordedOn);
    return formatText("GPU: {} on {}. CPU: {}, on a different machine.",
                      result.modelledGpu ? "modelled" : "recorded", device->name,
                      here ? "measured here" : "recorded");
}

uint64_t countAccessedBytes(const Trace& trace) {
    uint64_t bytes = 0;
    for (const TracedBuffer& buffer : trace.buffers) {
        if (!buffer.values.array || buffer.values.size() == 0) continue;
        const uint64_t width = buffer.values.array->bytes() / buffer.values.size();
        buffer.accesses.forEachSpan({0, buffer.accesses.elements}, [&](const TraceSpan& span) {
            const ElementAccesses cell = span.cell(span.elements.begin);
            const int trips = int(cell.reads.count + cell.atomics.count != 0) + int(cell.writes().count != 0);
            bytes += (span.elements.end - span.elements.begin) * width * trips;
        });
    }
    return bytes;
}

std::string Throughput::text() const {
    std::string words = gbPerSecond < 100 ? formatText("{:.3g} GB/s", gbPerSecond)
                                          : formatGroupedInteger(std::llround(gbPerSecond)) + " GB/s";
    if (!fractionOfPeak) return words;
    if (*fractionOfPeak < 0.01) return words + ", under 1% of peak";
    return formatText("{}, {:.0f}% of peak", words, *fractionOfPeak * 100);
}

std::optional<Throughput> computeThroughput(const Timings& timings, uint64_t bytes, const Device* device) {
    if (!timings.gpuKernel || timings.gpuKernel->ms <= 0 || bytes == 0) return std::nullopt;
    Throughput rate{double(bytes) / timings.gpuKernel->ms / 1e6};
    if (device && device->peakBytesPerSecond > 0)
        rate.fractionOfPeak = rate.gbPerSecond * 1e9 / device->peakBytesPerSecond;
    return rate;
}

bool isClearlyFaster(const Timing& one, const Timing& other) {
    const bool overlap = one.samples != 0 && other.samples != 0 && one.highMs >= other.lowMs;
    return one.ms * 1.02 < other.ms && !overlap;
}

std::string describeChange(const Timing& now, const Timing& before) {
    if (isClearlyFaster(now, before)) return formatText("{:.2f}× as fast", before.ms / now.ms);
    if (isClearlyFaster(before, now)) return formatText("{:.2f}× as slow", now.ms / before.ms);
    return "no different";
}

std::string describeDifference(const LaunchResult& result, const LaunchResult& other) {
    const auto listSettings = [](const LaunchResult& run) {
        const Launch& launch = run.launch;
        const Device* device = getTimedDevice(run);
        return std::array{run.kernel.name,
                          "N = " + formatSize(launch.n),
                          "block " + formatSize(launch.block),
                          "grid " + formatSize(launch.grid),
                          formatCount(launch.streams, "stream"),
                          formatCount(launch.segments, "segment"),
                          formatText("{} memory", getEnumName(launch.memory)),
                          formatText("{} first", getEnumName(launch.order)),
                          "work " + formatGroupedInteger(launch.work),
                          device ? (run.modelledGpu ? "modelled on " : "") + device->name : "no GPU"};
    };
    const auto own = listSettings(result);
    const auto others = listSettings(other);
    std::vector<std::string> differing;
    for (size_t i = 0; i < own.size(); ++i) {
        if (own.at(i) != others.at(i)) differing.push_back(own.at(i));
    }
    return differing.empty() ? "the same launch" : joinValues(differing, ", ");
}

int getDefaultArchitecture(const LaunchResult& result) {
    if (const Device* device = getTimedDevice(result)) return device->architecture();
    constexpr int kHopper = 90;
    const auto& resources = result.kernel.resources;
    if (resources.empty()) return 0;
    return resources.contains(kHopper) ? kHopper : resources.begin()->first;
}

std::optional<Occupancy> computeKernelOccupancy(const LaunchResult& result, int architecture,
                                                uint64_t blockThreads) {
    const auto found = result.kernel.resources.find(architecture);
    if (result.verdict == Verdict::LaunchRejected || found == result.kernel.resources.end() ||
        std::ranges::count(listKnownArchitectures(), architecture) == 0)
        return std::nullopt;
    return computeOccupancy(architecture, blockThreads != 0 ? blockThreads : result.launch.block.volume(),
                            found->second, result.launch.sharedBytes);
}

std::string describeOccupancy(const Occupancy& occupancy) {
    return formatText("{:.0f}%: {} and {} of {} warps on an SM, limited by {}", occupancy.fraction() * 100,
                      formatCount(occupancy.blocks, "block"), occupancy.warps, occupancy.maxWarpCount,
                      joinValues(occupancy.limiters, " and "));
}

}  // namespace launchscope
