#include "data/program_run.h"

namespace launchscope {

ProgramRun makeProgramRun(const LaunchResult& launch) {
    ProgramRun run{.timeline = launch.streams,
                   .launches = {{.grid = launch.launch.grid,
                                 .block = launch.launch.block,
                                 .result = std::make_shared<LaunchResult>(launch)}}};
    if (!launch.trace) return run;
    for (const TracedBuffer& buffer : launch.trace->buffers)
        run.allocations.push_back({buffer.name, buffer.values.type, buffer.shape});
    return run;
}

uint32_t findDefaultLaunch(const ProgramRun& run) {
    std::optional<uint32_t> first;
    for (const Finding& finding : run.findings) {
        if (finding.severity == Severity::Error && finding.launchIndex)
            first = std::min(*finding.launchIndex, first.value_or(*finding.launchIndex));
    }
    return first.value_or(0);
}

LaunchResult selectLaunch(const std::shared_ptr<const ProgramRun>& run, const Request& request) {
    const uint64_t index = request.program->selectedLaunch.value_or(findDefaultLaunch(*run));
    const ProgramLaunch* launch = index < run->launches.size() ? &run->launches[index] : nullptr;
    LaunchResult result = launch != nullptr && launch->result ? *launch->result : LaunchResult{};
    result.request = request;
    result.program = run;
    if (launch != nullptr) result.launchIndex = index;
    result.kernel.source = run->sources.at(launch != nullptr ? launch->kernelFile : 0).text;
    result.cpu = run->cpu;
    result.verdict = run->verdict;
    result.notices = run->notices;
    result.finished = run->finished;
    result.findings = run->findings;
    for (Finding& finding : result.findings) {
        // A thread number has a meaning only in its own launch.
        if (finding.launchIndex != result.launchIndex || !result.trace) finding.thread.reset();
    }
    return result;
}

}  // namespace launchscope
