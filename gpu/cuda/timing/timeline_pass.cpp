#include "cuda/timing/timeline_pass.h"

#include <algorithm>

#include "cuda/timing/activity.h"
#include "execution/sampler.h"
#include "support/error.h"

namespace launchscope::cuda {
namespace {

/// Calls `issue` for every operation, and records the host intervals with `getTimeUs`.
template <class Clock, class Issue>
StreamTimeline issueTimed(StreamTimeline timeline, const std::stop_token& stop, const Clock& getTimeUs,
                          const Issue& issue) {
    for (size_t i = 0; i < timeline.operations.size() && !stop.stop_requested(); ++i) {
        Operation& operation = timeline.operations[i];
        operation.host.begin = getTimeUs();
        issue(i, operation);
        operation.host.end = getTimeUs();
    }
    timeline.wait.begin = getTimeUs();
    LAUNCHSCOPE_CU(cuCtxSynchronize);
    timeline.wait.end = getTimeUs();
    throwIfStopped(stop);
    return timeline;
}

/// The device and host clocks agree only to a few microseconds. Shifts all device times by the minimum that
/// puts every operation after its call and before the end of the wait, and then moves the origin to 0.
void alignClocks(StreamTimeline& timeline) {
    double minShift = -std::numeric_limits<double>::infinity();
    double maxShift = std::numeric_limits<double>::infinity();
    for (const Operation& operation : timeline.operations) {
        minShift = std::max(minShift, operation.host.begin - operation.device.begin);
        maxShift = std::min(maxShift, timeline.wait.end - operation.device.end);
    }
    const double shift = std::max(minShift, std::min(0.0, maxShift));
    const double origin = timeline.operations.front().host.begin;
    const auto shiftInterval = [](Interval& interval, double offset) {
        interval = {interval.begin + offset, interval.end + offset};
    };
    timeline.wait.end += std::max(0.0, shift - maxShift);
    shiftInterval(timeline.wait, -origin);
    for (Operation& operation : timeline.operations) {
        shiftInterval(operation.host, -origin);
        shiftInterval(operation.device, shift - origin);
    }
}

StreamTimeline recordWithCupti(const Pipeline& pipeline, const std::stop_token& stop) {
    const ActivityRecorder recorder;
    uint64_t originNs = 0;
    const auto toRelativeUs = [&](uint64_t ns) {
        return static_cast<double>(static_cast<int64_t>(ns - originNs)) / 1e3;
    };
    const auto runPass = [&] {
        pipeline.reset();
        StreamTimeline untimed{.operations = pipeline.getOperations(), .method = "CUPTI"};
        originNs = ActivityRecorder::getTimestampNs();
        return issueTimed(
            std::move(untimed), stop, [&] { return toRelativeUs(ActivityRecorder::getTimestampNs()); },
            [&](size_t, const Operation& operation) { pipeline.issue(operation); });
    };
    runPass();  // CUPTI sets up its own buffers in the first calls that it sees.
    StreamTimeline timeline = runPass();
    const std::vector<ActivityRecorder::Record> allRecords = ActivityRecorder::takeRecords();
    const auto records = std::span(allRecords).last(std::min(allRecords.size(), timeline.operations.size()));
    if (allRecords.size() < 2 * records.size() ||
        !std::ranges::equal(records, timeline.operations, {}, &ActivityRecorder::Record::kind,
                            &Operation::kind)) {
        throw LibraryMissing("CUPTI lost records");
    }
    for (size_t i = 0; i < records.size(); ++i)
        timeline.operations[i].device = {toRelativeUs(records[i].beginNs), toRelativeUs(records[i].endNs)};
    alignClocks(timeline);
    return timeline;
}

}  // namespace

StreamTimeline recordWithEvents(const Pipeline& pipeline, const std::stop_token& stop) {
    const Event origin;
    const std::vector<Event> events(2 * pipeline.getOperations().size());
    const auto runPass = [&] {
        pipeline.reset();
        StreamTimeline untimed{.operations = pipeline.getOperations(), .method = "CUDA events"};
        origin.record();
        const Stopwatch stopwatch;
        return issueTimed(
            std::move(untimed), stop, [&] { return 1e3 * stopwatch.ms(); },
            [&](size_t i, const Operation& operation) {
                events[2 * i].record(pipeline.getStream(operation.stream));
                pipeline.issue(operation);
                events[2 * i + 1].record(pipeline.getStream(operation.stream));
            });
    };
    runPass();
    StreamTimeline timeline = runPass();
    for (size_t i = 0; i < timeline.operations.size(); ++i) {
        timeline.operations[i].device = {1e3 * events[2 * i].getElapsedMsSince(origin),
                                         1e3 * events[2 * i + 1].getElapsedMsSince(origin)};
    }
    alignClocks(timeline);
    return timeline;
}

StreamTimeline recordTimeline(const Pipeline& pipeline, const std::stop_token& stop) {
    try {
        return recordWithCupti(pipeline, stop);
    } catch (const LibraryMissing& missing) {
        StreamTimeline timeline = recordWithEvents(pipeline, stop);
        timeline.noCuptiReason = missing.what();
        return timeline;
    }
}

}  // namespace launchscope::cuda
