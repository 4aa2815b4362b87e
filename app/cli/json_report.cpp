#include "cli/json_report.h"

#include <ostream>

#include <nlohmann/json.hpp>

#include "cli/program_json.h"
#include "data/names.h"
#include "metrics/advice.h"
#include "metrics/occupancy.h"
#include "metrics/timing_status.h"
#include "metrics/verdict.h"

namespace launchscope {
namespace {

/// Converts through the shortest decimal text, so that a float gains no digits. nan and inf become strings.
Json makeValueJson(const TypedArray& values, uint64_t index) {
    const std::string text = values.text(index);
    return Json::accept(text) ? Json::parse(text) : Json(text);
}

void addThreadCoordinates(Json& json, const ThreadCoordinates& coordinates) {
    json.update({{"block", toJsonArray(coordinates.blockIdx)},
                 {"thread", toJsonArray(coordinates.threadIdx)},
                 {"warp", coordinates.warp},
                 {"lane", coordinates.lane},
                 {"stream", coordinates.segment.stream},
                 {"segment", coordinates.segment.index}});
}

Json makeIndexJson(const LaunchResult& result, uint64_t index) {
    const TracedBuffer& output = result.trace->buffers[result.trace->output];
    const ElementAccesses cell = output.accesses.cell(index);
    const AccessSummary writes = cell.writes();
    Json json{{"index", index}, {"writes", writes.count}};
    if (cell.reads.count != 0) json["reads"] = cell.reads.count;
    if (writes.count == 0) return json;
    json["value"] = makeValueJson(output.values, index);
    addThreadCoordinates(json, result.launch.locateThread(getOwnerThread(writes.lowest)));
    json["round"] = getOwnerIteration(writes.lowest);
    if (output.raced.contains(index)) json["contested"] = true;
    if (output.wrong.contains(index)) json["expected"] = makeValueJson(*output.expected, index);
    return json;
}

Json makeAccessJson(const AccessCost& cost) {
    constexpr std::array kOperations{"load", "store", "atomic"};
    const bool shared = cost.space == MemorySpace::Shared;
    return {{"line", cost.line},
            {"space", getEnumName(cost.space)},
            {"op", kOperations.at(static_cast<size_t>(cost.access))},
            {"buffer", cost.buffer},
            {"requests", cost.requests},
            {"transactions", cost.transactions},
            {shared ? "bank_ways" : "sectors_per_request",
             static_cast<double>(cost.transactions) /
                 static_cast<double>(shared ? cost.idealTransactions : cost.requests)}};
}

void addFileDetails(Json& json, const LaunchResult& result) {
    json["workload"] = result.request.file->name;
    json["kernels"] = result.kernel.fileKernels;
    json["launch"]["shared_bytes"] = result.launch.sharedBytes;
    json["arguments"] = Json::array();
    for (const ArgumentInfo& argument : result.kernel.arguments) {
        json["arguments"].push_back({{"name", argument.name},
                                     {"type", argument.type},
                                     {"value", argument.value},
                                     {"guessed", argument.guessed},
                                     {"output", argument.output}});
    }
}

void addProgramDetails(Json& json, const LaunchResult& result) {
    const ProgramRun& run = *result.program;
    json["workload"] = result.request.file->name;
    json["program"] = makeProgramJson(run);
    json["program"]["operations"] = makeOperationsJson(run);
    if (result.isWhatIf) json["what_if"] = true;
    if (!result.launchIndex) {
        json.erase("kernel");
        json.erase("launch");
        return;
    }
    json["launch_index"] = *result.launchIndex;
    if (result.trace) json["launch"]["shared_bytes"] = result.launch.sharedBytes;
    if (result.trace || result.isWhatIf) return;
    const ProgramLaunch& launch = run.launches[*result.launchIndex];
    json["kernel"] = run.calls[launch.call].function;
    json["launch"] = {{"grid", toJsonArray(launch.grid)}, {"block", toJsonArray(launch.block)}};
}

void addTrace(Json& json, const LaunchResult& result, std::span<const uint64_t> indices) {
    json["launch"]["idle_threads"] = result.trace->idle.count();
    for (const uint64_t index : indices) json["indices"].push_back(makeIndexJson(result, index));
    json["accesses"] = Json::array();
    for (const AccessCost& cost : result.accesses) json["accesses"].push_back(makeAccessJson(cost));
    json["branches"] = Json::array();
    for (const BranchCost& cost : result.branches)
        json["branches"].push_back(
            {{"line", cost.line}, {"branches", cost.branches}, {"divergent", cost.divergent}});
    json["costs_estimated"] = result.costsEstimated;
    if (result.checked.all) json["checked_blocks"] = "all";
    if (!result.checked.sample.empty()) json["checked_blocks"] = result.checked.sample;
    if (!result.checked.message.empty()) json["checked"] = result.checked.message;
    std::string printed;
    for (const PrintfOutput::Call& call : result.trace->printed.calls) printed += call.text;
    json["printf"] = printed;
    json["printf_calls"] = result.trace->printed.totalCalls;
}

}  // namespace

Json toJsonArray(const Dim3& size) {
    return {size.x, size.y, size.z};
}

Json makeFindingJson(const LaunchResult& result, const Finding& finding) {
    Json json{{"kind", getEnumName(finding.kind)}, {"severity", getEnumName(finding.severity)}};
    if (!finding.buffer.empty()) json["buffer"] = finding.buffer;
    if (finding.space) json["space"] = getEnumName(*finding.space);
    if (finding.count != 0) json["count"] = finding.count;
    if (finding.first) json["first"] = *finding.first;
    if (finding.line != 0) json["line"] = finding.line;
    if (result.program) addFindingLocation(json, *result.program, finding);
    if (finding.thread) addThreadCoordinates(json, result.launch.locateThread(*finding.thread));
    json["message"] = finding.message;
    json["fix"] = finding.fix;
    return json;
}

Json toJson(const Device& device) {
    return {{"index", device.index},
            {"name", device.name},
            {"compute_capability", formatArchitecture(device.architecture())},
            {"memory_bytes", device.memoryBytes},
            {"multiprocessors", device.multiprocessors},
            {"peak_gb_per_s", device.peakBytesPerSecond / 1e9},
            {"limits",
             {{"threads_per_block", device.limits.threadsPerBlock},
              {"block", toJsonArray(device.limits.block)},
              {"grid", toJsonArray(device.limits.grid)},
              {"shared_bytes_per_block", device.limits.sharedBytesPerBlock}}}};
}

Json toJson(const Launch& launch) {
    return {{"n", launch.elements()},
            {"grid", toJsonArray(launch.grid)},
            {"block", toJsonArray(launch.block)},
            {"streams", launch.streams},
            {"segments", launch.segments},
            {"segment", launch.segmentSize},
            {"memory", getEnumName(launch.memory)},
            {"order", getEnumName(launch.order)},
            {"work", launch.work},
            {"threads", launch.threads()}};
}

Json toJson(const Timings& timings) {
    Json json = Json::object();
    for (const TimingKind& kind : kTimingKinds) {
        const std::optional<Timing>& timing = timings.*kind.field;
        if (!timing) continue;
        Json& entry =
            json[std::string(kind.key)] = {{"ms", timing->ms}, {"source", getEnumName(timing->source)}};
        if (timing->samples != 0)
            entry.update(
                {{"samples", timing->samples}, {"low_ms", timing->lowMs}, {"high_ms", timing->highMs}});
        if (timing->firstMs) entry["first_ms"] = *timing->firstMs;
    }
    return json;
}

Json toJson(const Occupancy& occupancy) {
    return {{"occupancy", occupancy.fraction()},
            {"blocks_per_sm", occupancy.blocks},
            {"warps_per_sm", occupancy.warps},
            {"max_warps_per_sm", occupancy.maxWarpCount},
            {"limiters", occupancy.limiters}};
}

void addCoverage(Json& json, const LaunchResult& result) {
    const std::vector<std::string> unchecked = listUncheckedParts(result);
    json["mode"] = result.program ? "program" : "kernel";
    json["coverage"] = {{"complete", unchecked.empty()}, {"unchecked", unchecked}};
    if (!result.request.file || result.program) return;
    Json& differences = json["differences"] = Json::array();
    for (const SettingDifference& setting : result.fileComparison.settings) {
        if (setting.fileValue)
            differences.push_back(
                {{"setting", setting.name}, {"file", *setting.fileValue}, {"run", setting.runValue}});
    }
}

Json toJson(const LaunchResult& result, std::span<const uint64_t> indices) {
    Json json{{"workload", result.request.workload},
              {"kernel", result.kernel.name},
              {"backend", getEnumName(result.gpu ? BackendChoice::Gpu : BackendChoice::Cpu)},
              {"result", getEnumName(result.verdict)},
              {"launch", toJson(result.launch)},
              {"indices", Json::array()},
              {"findings", Json::array()},
              {"printf", ""}};
    for (const Finding& finding : listFindingsAndAdvice(result))
        json["findings"].push_back(makeFindingJson(result, finding));
    addCoverage(json, result);
    if (result.program) {
        addProgramDetails(json, result);
    } else if (result.request.file) {
        addFileDetails(json, result);
    }
    if (result.trace) addTrace(json, result, indices);
    json["timing"] = toJson(result.timings);
    if (!result.timings.note.empty()) json["timing_note"] = result.timings.note;
    if (result.gpuTimingStatus.isUnavailable()) json["why_no_gpu_times"] = describeGpuTimingStatus(result);
    if (result.gpu) json["device"] = toJson(*result.gpu);
    if (result.modelledGpu) json["modelled_device"] = toJson(*result.modelledGpu);
    if (!result.recordedOn.empty()) json["recorded"] = result.recordedOn;
    json["cpu"] = {{"name", result.cpu.name}, {"threads", result.cpu.threads}};
    if (!result.notices.empty()) json["notices"] = result.notices;
    return json;
}

void writeJson(std::ostream& out, const Json& json) {
    out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace launchscope
