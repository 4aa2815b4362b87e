#include "cli/performance_report.h"

#include <ostream>

#include <nlohmann/json.hpp>

#include "data/names.h"
#include "metrics/block_schedule.h"
#include "metrics/occupancy.h"
#include "metrics/overlap.h"
#include "metrics/timing_status.h"
#include "support/format.h"

namespace launchscope {
namespace {

uint64_t getTimedByteCount(const LaunchResult& result) {
    return result.trace && result.timings.gpuKernel ? countAccessedBytes(*result.trace) : 0;
}

void writeStreams(std::ostream& out, const LaunchResult& result) {
    const StreamTimeline& timeline = *result.streams;
    const Overlap overlap = computeOverlap(timeline, result.launch);
    printText(out, "Timeline   {} in {}, {}\n{:11}{}\n", formatCount(timeline.operations.size(), "operation"),
              formatDuration(timeline.wait.end / 1e3), describeSource(result, timeline.source), "",
              overlap.formatSummary());
    for (const Overlap::Reason& reason : overlap.reasons) printText(out, "{:11}{}\n", "", reason.message);
    if (!timeline.noCuptiReason.empty())
        printText(out, "{:11}Timed with CUDA events, since {}.\n", "", timeline.noCuptiReason);
}

void writeBaseline(std::ostream& out, const LaunchResult& result, const LaunchResult& baseline) {
    printText(out, "\nBaseline: {} ({})\n", describeDifference(baseline, result),
              getEnumName(baseline.verdict));
    for (const TimingKind& kind : kTimingKinds) {
        const auto& currentTime = result.timings.*kind.field;
        const auto& baselineTime = baseline.timings.*kind.field;
        if (currentTime && baselineTime)
            printText(out, "{:<21}{:>9}  {}; this run is {}\n", kind.label, formatDuration(baselineTime->ms),
                      getEnumName(baselineTime->source), describeChange(*currentTime, *baselineTime));
    }
    if (baseline.gpuTimingStatus.isUnavailable())
        out << "No GPU times. " << describeGpuTimingStatus(baseline) << '\n';
}

Json makeStreamsJson(const LaunchResult& result) {
    const StreamTimeline& timeline = *result.streams;
    const Overlap overlap = computeOverlap(timeline, result.launch);
    Json json{{"source", getEnumName(timeline.source)},
              {"method", timeline.method},
              {"operations", timeline.operations.size()},
              {"span_us", overlap.spanUs},
              {"overlap", overlap.getAchievedGain()},
              {"ideal_overlap", overlap.getIdealGain()},
              {"reasons", Json::array()}};
    for (size_t kind = 0; kind < overlap.busyUs.size(); ++kind)
        json["busy_us"][std::string(getEnumName(OperationKind(kind)))] = overlap.busyUs.at(kind);
    for (const Overlap::Reason& reason : overlap.reasons)
        json["reasons"].push_back({{"kind", reason.key}, {"message", reason.message}});
    if (!timeline.noCuptiReason.empty()) json["why_not_cupti"] = timeline.noCuptiReason;
    return json;
}

Json makeBlocksJson(const BlockSchedule& schedule) {
    return {{"source", getEnumName(schedule.source)},
            {"blocks", schedule.blocks},
            {"sms", schedule.lanes.size()},
            {"sms_used", schedule.multiprocessorsUsed},
            {"blocks_per_sm", schedule.maxResidentBlocks},
            {"most_blocks_at_once", schedule.maxLaneCount},
            {"waves", schedule.waves},
            {"span_us", schedule.spanUs},
            {"tail_us", schedule.tailUs}};
}

Json makeBaselineJson(const LaunchResult& result, const LaunchResult& baseline) {
    Json json{{"workload", baseline.request.file ? baseline.request.file->name : baseline.request.workload},
              {"result", getEnumName(baseline.verdict)},
              {"launch", toJson(baseline.launch)},
              {"timing", toJson(baseline.timings)},
              {"gain", Json::object()}};
    for (const TimingKind& kind : kTimingKinds) {
        const auto& currentTime = result.timings.*kind.field;
        const auto& baselineTime = baseline.timings.*kind.field;
        if (currentTime && baselineTime)
            json["gain"][std::string(kind.key)] = baselineTime->ms / currentTime->ms;
    }
    return json;
}

}  // namespace

void writePerformance(std::ostream& out, const LaunchResult& result, const ViewSettings& viewSettings) {
    if (result.verdict == Verdict::LaunchRejected) return;
    if (const std::string caveat = describeTimingSource(result); !caveat.empty()) out << caveat << '\n';
    out << '\n';
    const uint64_t bytes = getTimedByteCount(result);
    if (const auto throughput = computeThroughput(result.timings, bytes, getTimedDevice(result)))
        printText(out, "Bandwidth  {}, for the {} that the kernel moves\n", throughput->text(),
                  formatBytes(bytes));
    const int architecture = viewSettings.architecture.value_or(getDefaultArchitecture(result));
    if (const auto occupancy = computeKernelOccupancy(result, architecture))
        printText(out, "Occupancy  {} (compute capability {})\n", describeOccupancy(*occupancy),
                  formatArchitecture(architecture));
    if (result.blocks) {
        printText(out, "Blocks     {} ({})\n", buildBlockSchedule(result).formatSummary(),
                  describeSource(result, result.blocks->source));
    } else if (!describeBlockTimelineStatus(result).empty()) {
        printText(out, "Blocks     {}\n", describeBlockTimelineStatus(result));
    }
    if (result.streams) writeStreams(out, result);
    if (viewSettings.baseline) writeBaseline(out, result, *viewSettings.baseline);
}

Json toJson(const Throughput& throughput, uint64_t bytes) {
    Json json{{"bytes", bytes}, {"gb_per_s", throughput.gbPerSecond}};
    if (throughput.fractionOfPeak) json["share_of_peak"] = *throughput.fractionOfPeak;
    return json;
}

void addPerformance(Json& json, const LaunchResult& result, const ViewSettings& viewSettings) {
    const uint64_t bytes = getTimedByteCount(result);
    if (const auto throughput = computeThroughput(result.timings, bytes, getTimedDevice(result)))
        json["throughput"] = toJson(*throughput, bytes);
    const int architecture = viewSettings.architecture.value_or(getDefaultArchitecture(result));
    if (const auto occupancy = computeKernelOccupancy(result, architecture)) {
        json["occupancy"] = toJson(*occupancy);
        json["occupancy"].update({{"compute_capability", formatArchitecture(architecture)},
                                  {"registers", result.kernel.resources.at(architecture).registers}});
    }
    if (result.blocks) json["blocks"] = makeBlocksJson(buildBlockSchedule(result));
    if (!describeBlockTimelineStatus(result).empty())
        json["why_no_blocks"] = describeBlockTimelineStatus(result);
    if (result.streams) json["streams"] = makeStreamsJson(result);
    if (viewSettings.baseline) json["baseline"] = makeBaselineJson(result, *viewSettings.baseline);
}

}  // namespace launchscope
