#include "metrics/program_summary.h"

#include <algorithm>
#include <span>

#include "data/launch_format.h"
#include "support/format.h"

namespace launchscope {
namespace {

constexpr size_t kMaxLoopPeriod = 32;
constexpr size_t kMinIterationCount = 3;

/// A thousands separator would read as another launch parameter.
std::string formatUngroupedSize(const Dim3& size) {
    std::string text = formatSize(size);
    std::erase(text, ',');
    return text;
}

bool isSameCallSite(const ProgramCall& left, const ProgramCall& right) {
    return left.location == right.location && left.kind == right.kind && left.function == right.function &&
           left.error == right.error;
}

CallGroup findLongestLoop(const std::vector<ProgramCall>& calls, size_t firstCall) {
    CallGroup longest{firstCall};
    for (size_t period = 1; period <= kMaxLoopPeriod; ++period) {
        size_t end = firstCall + period;
        while (end < calls.size() && isSameCallSite(calls[end], calls[end - period])) ++end;
        const CallGroup loop{firstCall, period, (end - firstCall) / period};
        if (loop.iterationCount >= kMinIterationCount && loop.getEnd() > longest.getEnd()) longest = loop;
    }
    return longest;
}

}  // namespace

std::vector<CallGroup> foldCalls(const std::vector<ProgramCall>& calls) {
    std::vector<CallGroup> groups;
    for (size_t next = 0; next < calls.size(); next = groups.back().getEnd())
        groups.push_back(findLongestLoop(calls, next));
    return groups;
}

std::string formatCallGroup(const ProgramRun& run, const CallGroup& group) {
    const auto body = std::span(run.calls).subspan(group.firstCall, group.period);
    const bool hasLaunch = std::ranges::count(body, CallKind::Launch, &ProgramCall::kind) != 0;
    std::vector<std::string_view> names;
    for (const ProgramCall& call : body) {
        if ((!hasLaunch || call.kind == CallKind::Launch) && std::ranges::count(names, call.function) == 0)
            names.emplace_back(call.function);
    }
    std::string text = joinValues(names, ", ");
    if (group.iterationCount == 1) return text;
    return formatText("{} × {}", names.size() == 1 ? text : "(" + text + ")",
                      formatGroupedInteger(group.iterationCount));
}

std::string describeCall(const ProgramRun& run, const ProgramCall& call) {
    std::string text = call.function;
    if (call.launch) {
        const ProgramLaunch& launch = run.launches[*call.launch];
        text +=
            formatText("<<<{}, {}>>>", formatUngroupedSize(launch.grid), formatUngroupedSize(launch.block));
    } else {
        if (call.allocation) text += " " + run.allocations[*call.allocation].name;
        if (call.bytes != 0) text += ", " + formatBytes(call.bytes);
        if (call.kind == CallKind::Upload) text += " to the device";
        if (call.kind == CallKind::Download) text += " to the host";
    }
    if (call.stream != 0) text += formatText(" on stream {}", call.stream);
    if (!call.error.empty()) text += ", returned " + call.error;
    return text;
}

std::string formatSourceLine(const ProgramRun& run, SourceLine location) {
    return location.line == 0 ? "" : formatText("{}:{}", run.sources[location.file].name, location.line);
}

std::string formatFindingLocation(const ProgramRun& run, const Finding& finding) {
    const SourceLine location{finding.file, finding.line};
    const SourceLine hostLocation{finding.hostFile, finding.hostLine};
    std::vector<std::string> parts;
    if (location.line != 0) parts.push_back(formatSourceLine(run, location));
    if (finding.launchIndex) parts.push_back(formatText("launch {}", *finding.launchIndex));
    if (hostLocation.line != 0 && hostLocation != location)
        parts.push_back("host line " + formatSourceLine(run, hostLocation));
    return joinValues(parts, ", ");
}

std::string describeProgramExit(const ProgramRun& run) {
    if (run.exitStatus) return formatText("The program exited with status {}.", *run.exitStatus);
    return run.finished ? "The program was stopped before its end." : "The program is running.";
}

std::string describeMissingTrace(const LaunchResult& result) {
    if (!result.launchIndex)
        return result.program->finished ? "The program launched no kernel."
                                        : "The program has not launched a kernel yet.";
    const ProgramLaunch& launch = result.program->launches[*result.launchIndex];
    const bool wasRejected =
        result.isWhatIf || launch.result || !result.program->calls[launch.call].error.empty();
    if (wasRejected) return formatText("Launch {} was rejected, so it has no trace.", *result.launchIndex);
    return formatText("The trace of launch {} was not kept.", *result.launchIndex);
}

bool isKernelInFirstSource(const LaunchResult& result) {
    return !result.program || !result.launchIndex ||
           result.program->launches[*result.launchIndex].kernelFile == 0;
}

LaunchResult selectStoredLaunch(const LaunchResult& shown, uint64_t index) {
    Request request = shown.request;
    request.program->selectedLaunch = index;
    request.grid.reset();
    request.block.reset();
    LaunchResult result = selectLaunch(shown.program, request);
    result.recordedOn = shown.recordedOn;
    return result;
}

std::string describeWhatIf(const LaunchResult& result) {
    const ProgramLaunch& launch = result.program->launches[*result.launchIndex];
    return formatText(
        "What-if: launch {} ran again alone with <<<{}, {}>>>. The program uses <<<{}, {}>>>, and its output "
        "is "
        "unchanged.",
        *result.launchIndex, formatSize(result.launch.grid), formatSize(result.launch.block),
        formatSize(launch.grid), formatSize(launch.block));
}

}  // namespace launchscope
