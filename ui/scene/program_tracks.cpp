#include "scene/program_tracks.h"

#include <algorithm>
#include <map>

namespace launchscope::ui {
namespace {

constexpr size_t kMaxMemoryTrackCount = 12;
constexpr double kMinLoopWidth = 7;

double getCallWidth(const ProgramCall& call) {
    return call.launch ? 3 : call.device ? 1.6 : 1;
}

std::vector<Interval> layOutByOrder(const ProgramRun& run, const std::vector<CallGroup>& groups) {
    std::vector<Interval> intervals;
    double end = 0;
    for (const CallGroup& group : groups) {
        double iterationWidth = 0;
        for (size_t index = 0; index < group.period; ++index)
            iterationWidth += getCallWidth(run.calls[group.firstCall + index]);
        const double unfoldedWidth = iterationWidth * double(group.iterationCount);
        const double scale = std::min(1.0, std::max(kMinLoopWidth, 2 * iterationWidth) / unfoldedWidth);
        for (size_t index = group.firstCall; index < group.getEnd(); ++index) {
            intervals.push_back({end, end + scale * getCallWidth(run.calls[index])});
            end = intervals.back().end;
        }
    }
    return intervals;
}

ProgramBarKind getCallBarKind(const ProgramCall& call) {
    switch (call.kind) {
        case CallKind::Launch: return ProgramBarKind::Launch;
        case CallKind::Upload: return ProgramBarKind::Upload;
        case CallKind::Download: return ProgramBarKind::Download;
        default: return ProgramBarKind::Host;
    }
}

/// Trims the bar so that it follows the track's last one, as Track requires.
void appendBar(Track& track, Interval interval, size_t call, ProgramBarKind kind) {
    interval.begin = std::max(interval.begin, track.bars.empty() ? 0 : track.bars.back().time.end);
    interval.end = std::max(interval.begin, interval.end);
    track.bars.push_back({interval, uint32_t(call), uint32_t(kind)});
}

/// Returns, for each call, whether it returned an error or is the launch or the host line of an error.
std::vector<bool> findFaultyCalls(const ProgramRun& run) {
    std::vector<bool> isFaulty(run.calls.size());
    for (size_t index = 0; index < run.calls.size(); ++index)
        isFaulty[index] = !run.calls[index].error.empty();
    for (const Finding& finding : run.findings) {
        if (finding.severity != Severity::Error) continue;
        const SourceLine location{finding.hostFile, finding.hostLine};
        const auto call = std::ranges::find(run.calls, location, &ProgramCall::location);
        if (finding.launchIndex) {
            isFaulty[run.launches[*finding.launchIndex].call] = true;
        } else if (location.line != 0 && call != run.calls.end()) {
            isFaulty[call - run.calls.begin()] = true;
        }
    }
    return isFaulty;
}

void addMemoryTracks(ProgramTracks& rows, const ProgramRun& run, const std::vector<Interval>& host) {
    std::vector<Bar> lifetimes;
    std::map<uint32_t, size_t> lifetimeIndices;
    for (size_t index = 0; index < run.calls.size(); ++index) {
        const ProgramCall& call = run.calls[index];
        if (!call.allocation) continue;
        const auto [entry, isNew] = lifetimeIndices.try_emplace(*call.allocation, lifetimes.size());
        const bool isVariable = run.allocations[*call.allocation].kind == MemoryKind::Variable;
        if (isNew) lifetimes.push_back({{isVariable ? 0 : host[index].begin, rows.extent}, uint32_t(index)});
        if (call.kind == CallKind::Free && call.error.empty())
            lifetimes[entry->second].time.end = host[index].end;
    }
    std::vector<Track> tracks;
    for (const Bar& lifetime : lifetimes) {
        auto track = std::ranges::find_if(
            tracks, [&](const Track& other) { return other.bars.back().time.end <= lifetime.time.begin; });
        if (track == tracks.end() && tracks.size() == kMaxMemoryTrackCount) {
            ++rows.omittedAllocationCount;
            continue;
        }
        if (track == tracks.end()) track = tracks.insert(track, {tracks.empty() ? "Memory" : ""});
        appendBar(*track, lifetime.time, lifetime.id, ProgramBarKind::Memory);
    }
    rows.firstMemoryTrack = rows.tracks.size();
    rows.tracks.append_range(tracks);
}

ProgramTracks buildProgramTracks(const ProgramRun& run, const std::vector<CallGroup>& groups,
                                 const std::vector<Interval>& host, bool isByTime) {
    ProgramTracks rows;
    Track loopTrack{"Loops"};
    for (const CallGroup& group : groups) {
        if (group.iterationCount == 1) continue;
        rows.loops.push_back(group);
        appendBar(loopTrack, {host[group.firstCall].begin, host[group.getEnd() - 1].end}, group.firstCall,
                  ProgramBarKind::Loop);
    }
    if (!rows.loops.empty()) rows.tracks.push_back(std::move(loopTrack));
    rows.firstCallTrack = rows.tracks.size();

    const std::vector<bool> isFaulty = findFaultyCalls(run);
    Track hostTrack{"Host"};
    std::map<uint32_t, Track> streamTracks;
    for (size_t index = 0; index < run.calls.size(); ++index) {
        const ProgramCall& call = run.calls[index];
        const auto getKind = [&](ProgramBarKind kind) {
            return isFaulty[index] ? ProgramBarKind::Error : kind;
        };
        appendBar(hostTrack, host[index], index, getKind(ProgramBarKind::Host));
        if (call.device)
            appendBar(streamTracks[call.stream], isByTime ? *call.device : host[index], index,
                      getKind(getCallBarKind(call)));
    }
    rows.tracks.push_back(std::move(hostTrack));
    for (auto& [stream, track] : streamTracks) {
        track.label = formatQString("Stream {}", stream);
        rows.tracks.push_back(std::move(track));
    }
    for (const Track& track : rows.tracks) {
        if (!track.bars.empty()) rows.extent = std::max(rows.extent, track.bars.back().time.end);
    }
    addMemoryTracks(rows, run, host);
    return rows;
}

}  // namespace

const CallGroup& ProgramTracks::getLoop(uint32_t firstCall) const {
    return *std::ranges::lower_bound(loops, firstCall, {}, &CallGroup::firstCall);
}

ProgramTimelines::ProgramTimelines(const ProgramRun& run) {
    const std::vector<CallGroup> groups = foldCalls(run.calls);
    std::vector<Interval> hostTimes(run.calls.size());
    std::ranges::transform(run.calls, hostTimes.begin(), &ProgramCall::host);
    byOrder = buildProgramTracks(run, groups, layOutByOrder(run, groups), false);
    byTime = buildProgramTracks(run, groups, hostTimes, true);
    double deviceTime = 0;
    for (const ProgramCall& call : run.calls) deviceTime += call.device.value_or(Interval()).length();
    const size_t streamCount = byTime.firstMemoryTrack - byTime.firstCallTrack - 1;
    isTimePreferred = streamCount > 1 && deviceTime >= byTime.extent / 4;
}

}  // namespace launchscope::ui
