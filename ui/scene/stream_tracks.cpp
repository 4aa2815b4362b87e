#include "scene/stream_tracks.h"

#include "metrics/block_schedule.h"

namespace launchscope::ui {
namespace {

StreamTracks buildHostTrack(const StreamTimeline& timeline) {
    Track host{"host calls"};
    host.bars.reserve(timeline.operations.size() + 1);
    for (const Operation& operation : timeline.operations)
        host.bars.push_back({operation.host, uint32_t(host.bars.size()), uint32_t(operation.kind)});
    host.bars.push_back({timeline.wait, uint32_t(timeline.operations.size()), kWaitKind});
    return {{std::move(host)}, std::vector<uint32_t>(timeline.operations.size())};
}

}  // namespace

StreamTracks buildTracksByStream(const LaunchResult& result) {
    const std::vector<Operation>& operations = result.streams->operations;
    StreamTracks streamTracks = buildHostTrack(*result.streams);
    for (uint32_t id = 0; id < operations.size(); ++id) {
        streamTracks.trackIndices[id] = operations[id].stream + 1;
        while (streamTracks.tracks.size() <= streamTracks.trackIndices[id])
            streamTracks.tracks.push_back({formatQString("stream {}", streamTracks.tracks.size() - 1)});
        streamTracks.tracks[streamTracks.trackIndices[id]].bars.push_back(
            {operations[id].device, id, uint32_t(operations[id].kind)});
    }
    return streamTracks;
}

StreamTracks buildTracksByEngine(const LaunchResult& result) {
    const std::vector<Operation>& operations = result.streams->operations;
    StreamTracks streamTracks = buildHostTrack(*result.streams);
    constexpr std::array kEngines{"upload", "compute", "download"};
    for (uint32_t kind = 0; kind < kEngines.size(); ++kind) {
        std::vector<Bar> bars;
        for (uint32_t id = 0; id < operations.size(); ++id) {
            if (uint32_t(operations[id].kind) == kind) bars.push_back({operations[id].device, id, kind});
        }
        std::ranges::stable_sort(bars, {}, [](const Bar& bar) { return bar.time.begin; });
        const size_t first = streamTracks.tracks.size();
        std::vector<double> ends;
        for (const Bar& bar : bars) {
            streamTracks.trackIndices[bar.id] = first + assignLane(ends, bar.time.begin, bar.time.end);
            streamTracks.tracks.resize(first + ends.size(), {kEngines.at(kind)});
            streamTracks.tracks[streamTracks.trackIndices[bar.id]].bars.push_back(bar);
        }
    }
    return streamTracks;
}

std::vector<QColor> getOperationColours(const Theme& theme) {
    return {theme.getCategoryColour(4), theme.getCategoryColour(1), theme.getCategoryColour(6), theme.border};
}

}  // namespace launchscope::ui
