#include <algorithm>

#include "metrics/program_files.h"
#include "serialization/packet.h"
#include "serialization/verify.h"

namespace launchscope::record {
namespace {

constexpr const char* kInvalidSource = "it refers to a source outside its program";
constexpr const char* kInvalidLaunchIndex = "it refers to a launch outside its program";

void verifyFindingReferences(const std::vector<Finding>& findings, const ProgramRun& run) {
    for (const Finding& finding : findings) {
        require(finding.file < run.sources.size() && finding.hostFile < run.sources.size(), kInvalidSource);
        require(!finding.launchIndex || *finding.launchIndex < run.launches.size(), kInvalidLaunchIndex);
    }
}

}  // namespace

void verify(const Request& request) {
    require(!request.program || request.file, "its program has no source");
}

void verify(const ProgramFile& file) {
    require(isValidProgramFileName(file.name), "a file name of its program is not a relative path");
}

void verify(const ProgramRun& run) {
    require(!run.sources.empty(), "its program has no source");
    for (const ProgramCall& call : run.calls) {
        require(call.location.file < run.sources.size(), kInvalidSource);
        require(!call.launch || *call.launch < run.launches.size(), kInvalidLaunchIndex);
        require(!call.allocation || *call.allocation < run.allocations.size(),
                "it refers to an allocation outside its program");
    }
    for (const ProgramLaunch& launch : run.launches) {
        require(launch.call < run.calls.size(), "it refers to a call outside its program");
        require(launch.kernelFile < run.sources.size(), kInvalidSource);
        if (launch.result) verifyFindingReferences(launch.result->advice, run);
    }
    verifyFindingReferences(run.findings, run);
    for (const Finding& finding : run.findings) {
        if (!finding.thread || !finding.launchIndex) continue;
        const auto& result = run.launches[*finding.launchIndex].result;
        require(!result || !result->trace || *finding.thread < result->launch.threads(),
                "it refers to a thread outside its launch");
    }
}

void verifyProgramReferences(const LaunchResult& result) {
    const ProgramRun& run = *result.program;
    require(
        result.launchIndex ? *result.launchIndex < run.launches.size() : !result.trace && !result.isWhatIf,
        kInvalidLaunchIndex);
    verifyFindingReferences(result.findings, run);
    verifyFindingReferences(result.advice, run);
}

}  // namespace launchscope::record
