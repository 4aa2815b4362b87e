#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "data/names.h"
#include "files/run_files.h"
#include "metrics/block_schedule.h"
#include "metrics/performance.h"
#include "metrics/program_summary.h"
#include "metrics/timing_status.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

/// The format calls a group of tracks a process, and a track a thread.
class EventWriter {
public:
    explicit EventWriter(const Sink& sink) : sink_(sink) {}

    void beginGroup(const std::string& name) {
        ++group_;
        write(formatText(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", group_,
                         quote(name)));
    }

    void beginTrack(const std::string& name) {
        ++track_;
        trackEndNs_ = 0;
        write(formatText(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})", group_,
                         track_, quote(name)));
    }

    /// Slices of one track must not overlap, not even by rounding, so each is cut to whole nanoseconds after
    /// the last.
    void addSlice(const std::string& name, Interval interval) {
        const double beginNs = std::max(trackEndNs_, std::round(interval.begin * 1e3));
        trackEndNs_ = std::max(beginNs, std::round(interval.end * 1e3));
        write(formatText(R"("ph":"X","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f})", quote(name),
                         group_, track_, beginNs / 1e3, (trackEndNs_ - beginNs) / 1e3));
    }

private:
    static std::string quote(const std::string& text) {
        return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }

    void write(const std::string& fields) {
        sink_(formatText("{}\n{{{}}}", std::exchange(separator_, ","), fields));
    }

    const Sink& sink_;
    const char* separator_ = "";
    int group_ = 0;
    int track_ = 0;
    double trackEndNs_ = 0;
};

void writeStreamEvents(EventWriter& events, const ProgramRun& run) {
    const auto formatName = [&](const Operation& operation) {
        const std::string& subject = operation.kind == OperationKind::Kernel
                                         ? run.launches.at(operation.launch).result->kernel.name
                                         : run.allocations.at(operation.buffer).name;
        return formatText("{} {}, segment {}", getEnumName(operation.kind), subject, operation.segment);
    };
    events.beginTrack("host calls");
    uint32_t streamCount = 0;
    for (const Operation& operation : run.timeline->operations) {
        events.addSlice(formatName(operation), operation.host);
        streamCount = std::max(streamCount, operation.stream + 1);
    }
    events.addSlice("wait", run.timeline->wait);
    for (uint32_t stream = 0; stream < streamCount; ++stream) {
        events.beginTrack(formatText("stream {}", stream));
        for (const Operation& operation : run.timeline->operations) {
            if (operation.stream == stream) events.addSlice(formatName(operation), operation.device);
        }
    }
}

void writeBlockEvents(EventWriter& events, const BlockSchedule& schedule) {
    for (size_t multiprocessor = 0; multiprocessor < schedule.lanes.size(); ++multiprocessor) {
        for (size_t lane = 0; lane < schedule.lanes[multiprocessor].size(); ++lane) {
            events.beginTrack(formatText("SM {}, lane {}", multiprocessor, lane));
            for (const ScheduledBlock& block : schedule.lanes[multiprocessor][lane])
                events.addSlice(formatText("block {}", block.block), {block.begin, block.end});
        }
    }
}

void writeLaunchEvents(EventWriter& events, const LaunchResult& result) {
    const std::string source =
        formatText("{} on {}", getEnumName(result.streams->source), getTimedDevice(result)->name);
    events.beginGroup("Streams, " + source);
    writeStreamEvents(events, makeProgramRun(result));
    if (!result.blocks) return;
    events.beginGroup("Blocks in a pass of the kernels alone, " + source);
    writeBlockEvents(events, buildBlockSchedule(result));
}

void writeProgramEvents(EventWriter& events, const ProgramRun& run) {
    events.beginGroup(formatText("{}. {}", run.sources.front().name, kModelledCallTimesLabel));
    events.beginTrack("host calls");
    std::map<uint32_t, std::vector<const ProgramCall*>> callsByStream;
    for (const ProgramCall& call : run.calls) {
        events.addSlice(describeCall(run, call), call.host);
        if (call.device) callsByStream[call.stream].push_back(&call);
    }
    for (const auto& [stream, calls] : callsByStream) {
        events.beginTrack(formatText("stream {}, modelled", stream));
        for (const ProgramCall* call : calls) events.addSlice(describeCall(run, *call), *call->device);
    }
}

}  // namespace

void writeChromeTrace(const LaunchResult& result, const Sink& sink) {
    if (!result.program && !result.streams)
        throw InputError("This run has no timeline to save. " + describeGpuTimingStatus(result));
    sink(R"({"displayTimeUnit":"ns","traceEvents":[)");
    EventWriter events(sink);
    if (result.program) {
        writeProgramEvents(events, *result.program);
    } else {
        writeLaunchEvents(events, result);
    }
    sink("\n]}\n");
}

}  // namespace launchscope
