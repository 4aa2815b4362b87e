#include "cli/program_json.h"

#include <nlohmann/json.hpp>

#include "data/names.h"

namespace launchscope {

Json makeProgramJson(const ProgramRun& run) {
    Json json{{"exit_status", run.exitStatus ? Json(*run.exitStatus) : Json()},
              {"stdout", run.standardOutput},
              {"stderr", run.standardError},
              {"launch_count", run.launches.size()},
              {"output_files", Json::array()}};
    for (const ProgramFilePtr& file : run.outputFiles)
        json["output_files"].push_back({{"name", file->name}, {"bytes", file->bytes.size()}});
    return json;
}

Json makeOperationsJson(const ProgramRun& run) {
    Json operations = Json::array();
    for (const ProgramCall& call : run.calls) {
        Json json{{"kind", getEnumName(call.kind)}};
        if (call.location.line != 0)
            json.update({{"file", run.sources[call.location.file].name}, {"line", call.location.line}});
        json[call.kind == CallKind::Launch ? "kernel" : "function"] = call.function;
        if (call.allocation) json["buffer"] = run.allocations[*call.allocation].name;
        if (call.bytes != 0) json["bytes"] = call.bytes;
        if (call.launch) {
            const ProgramLaunch& launch = run.launches[*call.launch];
            json.update({{"launch_index", *call.launch},
                         {"grid", toJsonArray(launch.grid)},
                         {"block", toJsonArray(launch.block)}});
        }
        if (call.device || call.kind == CallKind::Launch || call.stream != 0) json["stream"] = call.stream;
        if (!call.error.empty()) json["error"] = call.error;
        operations.push_back(std::move(json));
    }
    return operations;
}

void addFindingLocation(Json& json, const ProgramRun& run, const Finding& finding) {
    if (finding.line != 0) json["file"] = run.sources[finding.file].name;
    if (finding.launchIndex) json["launch_index"] = *finding.launchIndex;
    if (finding.hostLine != 0)
        json.update({{"host_file", run.sources[finding.hostFile].name}, {"host_line", finding.hostLine}});
}

std::vector<Finding> listCompileErrors(const Failure& failure) {
    std::vector<Finding> findings;
    for (const Diagnostic& diagnostic : failure.diagnostics) {
        if (diagnostic.severity == Severity::Error)
            findings.push_back(
                {.kind = FindingKind::CompileError, .line = diagnostic.line, .message = diagnostic.message});
    }
    if (findings.empty() && failure.isSourceError)
        findings.push_back({.kind = FindingKind::CompileError, .message = failure.text});
    return findings;
}

Json makeFailureJson(const Failure& failure) {
    Json json{
        {"result", getEnumName(Verdict::LaunchRejected)},
        {"error", failure.text},
        {"findings", Json::array()},
        {"coverage", {{"complete", false}, {"unchecked", Json::array({"The command did not complete."})}}}};
    for (const Finding& finding : listCompileErrors(failure))
        json["findings"].push_back(makeFindingJson({}, finding));
    return json;
}

}  // namespace launchscope
