#include "cli/sweep_report.h"

#include <iomanip>
#include <ostream>
#include <sstream>

#include <nlohmann/json.hpp>

#include "cli/performance_report.h"
#include "data/launch_format.h"
#include "metrics/sweep_conclusions.h"
#include "metrics/verdict.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// Returns the timing kinds that any point has, except the upload and download times.
std::vector<TimingKind> selectTimingColumns(const Sweep& sweep) {
    std::vector<TimingKind> columns;
    for (const TimingKind& kind : kTimingKinds) {
        const auto hasTiming = [&](const SweepPoint& point) {
            return (point.timings.*kind.field).has_value();
        };
        if (kind.field != &Timings::gpuUpload && kind.field != &Timings::gpuDownload &&
            std::ranges::any_of(sweep.points, hasTiming))
            columns.push_back(kind);
    }
    return columns;
}

std::string formatTimeWithSpread(const std::optional<Timing>& time) {
    if (!time) return "-";
    if (time->samples == 0) return formatDuration(time->ms);
    return formatText("{} ±{:2.0f}%", formatDuration(time->ms), (time->highMs - time->lowMs) / time->ms * 50);
}

Json makePointJson(const Sweep& sweep, const SweepPoint& point) {
    Json json{{"value", point.value.volume()}, {"result", getOutcomeName(point)}};
    if (&point == &sweep.current) json.erase("value");
    json["launch"] = toJson(point.launch);
    json["timing"] = toJson(point.timings);
    if (const auto throughput = computePointThroughput(sweep, point))
        json["throughput"] = toJson(*throughput, point.bytes);
    if (!point.problem.empty()) json["problem"] = point.problem;
    return json;
}

Json makeCrossoverJson(const Crossover& crossover) {
    constexpr std::array kKinds{"never", "always", "from", "not_at_the_end"};
    Json json{{"gpu", crossover.gpu->key},
              {"cpu", crossover.cpu->key},
              {"gpu_wins", kKinds.at(size_t(crossover.kind))}};
    if (crossover.kind == Crossover::Kind::From) json["value"] = crossover.value;
    return json;
}

}  // namespace

void writeSweep(std::ostream& out, const Sweep& sweep) {
    const LaunchResult& base = sweep.base;
    printText(out, "From {}, N = {}, {} memory, on {}\n\n", formatLaunchLine(base.kernel.name, base.launch),
              formatSize(base.launch.n), getEnumName(base.launch.memory),
              base.gpu ? base.gpu->name : "the interpreter");
    size_t width = 0;
    for (const SweepPoint& point : sweep.points)
        width = std::max(width, formatPointLabel(sweep, point).size());
    const std::vector<TimingKind> columns = selectTimingColumns(sweep);
    printText(out, "{:{}}  {:9}", "", width, "Result");
    for (const TimingKind& kind : columns) printText(out, "{:>19}", kind.label);
    for (const SweepPoint& point : sweep.points) {
        printText(out, "\n{:{}}  {:9}", formatPointLabel(sweep, point), width, getOutcomeName(point));
        if (!point.problem.empty()) {
            out << point.problem;
            continue;
        }
        for (const TimingKind& kind : columns)
            printText(out, "{:>19}", formatTimeWithSpread(point.timings.*kind.field));
        if (const auto throughput = computePointThroughput(sweep, point)) out << "  " << throughput->text();
    }
    out << "\n\n";
    for (const std::string& message : listConclusions(sweep)) out << message << '\n';
    for (const std::string& message : listVerdictQualifiers(base)) out << message << '\n';
    if (!sweep.note.empty()) out << sweep.note << '\n';
    if (!describeSweepTimingSource(sweep).empty()) {
        out << describeSweepTimingSource(sweep) << '\n';
    } else if (!columns.empty()) {
        out << "Times are measured. Each is the median ± half the interquartile range.\n";
    }
}

Json toJson(const Sweep& sweep) {
    const LaunchResult& base = sweep.base;
    Json json{{"kernel", base.kernel.name},
              {"backend", getEnumName(base.gpu ? BackendChoice::Gpu : BackendChoice::Cpu)},
              {"over", getEnumName(sweep.plan.over)},
              {"current", makePointJson(sweep, sweep.current)},
              {"points", Json::array()},
              {"conclusions", listConclusions(sweep)}};
    for (const SweepPoint& point : sweep.points) json["points"].push_back(makePointJson(sweep, point));
    for (const Crossover& crossover : findCrossovers(sweep))
        json["crossovers"].push_back(makeCrossoverJson(crossover));
    const auto& currentTime = sweep.current.timings.*sweep.getTimingField();
    const auto& best = findBestPoint(sweep).timings.*sweep.getTimingField();
    if (best && !sweep.affectsCpuTimes()) {
        json["best"] = makePointJson(sweep, findBestPoint(sweep));
        if (currentTime) json["gain"] = currentTime->ms / best->ms;
    }
    addCoverage(json, base);
    if (!sweep.note.empty()) json["note"] = sweep.note;
    if (base.gpu) json["device"] = toJson(*base.gpu);
    if (base.modelledGpu) json["modelled_device"] = toJson(*base.modelledGpu);
    return json;
}

}  // namespace launchscope
