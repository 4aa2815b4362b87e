#include "lessons/placeholders.h"

#include <QRegularExpression>
#include <functional>
#include <map>

#include "data/launch_format.h"
#include "metrics/overlap.h"
#include "metrics/performance.h"
#include "options/view_settings.h"
#include "support/error.h"
#include "support/format.h"
#include "support/parse.h"
#include "views/warp/warp_focus.h"

namespace launchscope {
namespace {

constexpr std::string_view kPendingValueText = "…";

/// The input of a formatter. `result.trace` is not null.
struct StepContext {
    const LaunchResult& result;
    const ViewSettings& viewSettings;
    std::string buffer;
};

/// Formatters by placeholder name. Each returns an empty string if the run lacks its value.
using PlaceholderFormatters = std::map<std::string, std::function<std::string(const StepContext&)>>;
using Run = const StepContext&;

std::string formatTimeWithSource(const LaunchResult& result, const std::optional<Timing>& time) {
    return time ? formatText("{} ({})", formatDuration(time->ms), describeSource(result, time->source)) : "";
}

std::string formatGpuSpeedup(Run run) {
    const Timings& times = run.result.timings;
    if (!times.gpuTotal || !times.cpuSerial) return "";
    return describeChange(*times.gpuTotal, *times.cpuSerial) +
           (run.result.modelledGpu ? ", according to the model" : "");
}

std::string formatStepOccupancy(Run run) {
    const auto occupancy = computeKernelOccupancy(
        run.result, run.viewSettings.architecture.value_or(getDefaultArchitecture(run.result)));
    return occupancy ? describeOccupancy(*occupancy) : "";
}

void addOwnerFormatters(PlaceholderFormatters& formatters) {
    const auto add = [&](const char* name, std::string (*formatValue)(const ThreadCoordinates&)) {
        formatters[name] = [formatValue](Run run) {
            const ui::Selection selection = resolveSelection(run.result, run.viewSettings);
            if (selection.index() == 0) return std::string();
            const ThreadRange threads =
                ui::computeHighlight(run.result, selection, run.result.trace->output).threads;
            return threads.begin == threads.end
                       ? ""
                       : formatValue(run.result.launch.locateThread(ThreadId(threads.begin)));
        };
    };
    add("owner_block", [](const ThreadCoordinates& coordinates) {
        return formatPosition(coordinates.blockIdx, coordinates.segment.grid);
    });
    add("owner_thread", [](const ThreadCoordinates& coordinates) {
        return formatPosition(coordinates.threadIdx, coordinates.segment.block);
    });
    add("owner_warp",
        [](const ThreadCoordinates& coordinates) { return formatGroupedInteger(coordinates.warp); });
    add("owner_lane",
        [](const ThreadCoordinates& coordinates) { return formatGroupedInteger(coordinates.lane); });
    formatters["index"] = [](Run run) {
        const ui::Selection selection = resolveSelection(run.result, run.viewSettings);
        const auto* element = std::get_if<ui::ElementSelection>(&selection);
        return element ? formatGroupedInteger(element->index) : "";
    };
}

/// Adds the memory request placeholders. They cover the named buffer, or else the whole memory space.
void addCostFormatters(PlaceholderFormatters& formatters) {
    const auto add = [&](const char* name, MemorySpace space, uint64_t AccessCost::* divisor) {
        formatters[name] = [space, divisor](Run run) {
            uint64_t requests = 0;
            double maxRatio = 0;
            for (const AccessCost& cost : run.result.accesses) {
                if (cost.space != space || (!run.buffer.empty() && cost.buffer != run.buffer)) continue;
                requests += cost.requests;
                if (divisor && cost.*divisor != 0)
                    maxRatio = std::max(maxRatio, double(cost.transactions) / double(cost.*divisor));
            }
            return requests == 0 ? ""
                   : divisor     ? formatText("{:.3g}", maxRatio)
                                 : formatGroupedInteger(requests);
        };
    };
    add("requests", MemorySpace::Global, nullptr);
    add("sectors", MemorySpace::Global, &AccessCost::requests);
    add("shared_requests", MemorySpace::Shared, nullptr);
    add("bank_ways", MemorySpace::Shared, &AccessCost::idealTransactions);
}

/// Adds the placeholders that count operations of the selected block, or else block 0, up to the chosen step.
void addTrafficFormatters(PlaceholderFormatters& formatters) {
    const auto add = [&](const char* name, std::string (*formatValue)(const MemoryOperationCounts&)) {
        formatters[name] = [formatValue](Run run) {
            if (!run.result.logs) return std::string();
            ui::Scene scene{.result = run.result};
            applyViewSettings(scene, run.viewSettings);
            const ui::WarpFocus focus(scene);
            if (!focus.log) return std::string(kPendingValueText);
            return focus.log->complete
                       ? formatValue(countMemoryOperations(*focus.log, focus.getCompletedStepCount()))
                       : "";
        };
    };
    add("global_loads",
        [](const MemoryOperationCounts& counts) { return formatGroupedInteger(counts.globalLoads); });
    add("shared_loads",
        [](const MemoryOperationCounts& counts) { return formatGroupedInteger(counts.sharedLoads); });
    add("barriers",
        [](const MemoryOperationCounts& counts) { return formatGroupedInteger(counts.barriers); });
    add("reuse", [](const MemoryOperationCounts& counts) {
        return counts.globalLoads == 0
                   ? ""
                   : formatText("{:.3g}", double(counts.sharedLoads) / double(counts.globalLoads));
    });
}

PlaceholderFormatters makeFormatters() {
    PlaceholderFormatters formatters{
        {"n", [](Run run) { return formatSize(run.result.launch.n); }},
        {"block", [](Run run) { return formatSize(run.result.launch.block); }},
        {"grid", [](Run run) { return formatSize(run.result.launch.grid); }},
        {"blocks", [](Run run) { return formatGroupedInteger(run.result.launch.blocks()); }},
        {"threads", [](Run run) { return formatGroupedInteger(run.result.launch.threads()); }},
        {"warps",
         [](Run run) {
             return formatGroupedInteger(divideRoundingUp(run.result.launch.block.volume(), 32));
         }},
        {"streams", [](Run run) { return formatGroupedInteger(run.result.launch.streams); }},
        {"segments", [](Run run) { return formatGroupedInteger(run.result.launch.segments); }},
        {"work", [](Run run) { return formatGroupedInteger(run.result.launch.work); }},
        {"idle_threads", [](Run run) { return formatGroupedInteger(run.result.trace->idle.count()); }},
        {"finding",
         [](Run run) { return run.result.findings.empty() ? "" : run.result.findings.front().message; }},
        {"fix", [](Run run) { return run.result.findings.empty() ? "" : run.result.findings.front().fix; }},
        {"gpu_against_cpu", formatGpuSpeedup},
        {"occupancy", formatStepOccupancy},
        {"overlap",
         [](Run run) {
             const auto& timeline = run.result.streams;
             return timeline ? formatText("{:.2f}× ({})",
                                          computeOverlap(*timeline, run.result.launch).getAchievedGain(),
                                          describeSource(run.result, timeline->source))
                             : "";
         }},
    };
    for (const TimingKind& kind : kTimingKinds)
        formatters[std::string(kind.key)] = [kind](Run run) {
            return formatTimeWithSource(run.result, run.result.timings.*kind.field);
        };
    addOwnerFormatters(formatters);
    addCostFormatters(formatters);
    addTrafficFormatters(formatters);
    return formatters;
}

const PlaceholderFormatters& getFormatters() {
    static const PlaceholderFormatters kFormatters = makeFormatters();
    return kFormatters;
}

std::string replacePlaceholders(
    const std::string& text,
    const std::function<std::string(const std::string& name, const std::string& buffer)>& fill) {
    static const QRegularExpression kPlaceholder(R"(\{(\w+)(?: (\w+))?\})");
    const QString source = QString::fromStdString(text);
    std::string output;
    qsizetype offset = 0;
    for (const QRegularExpressionMatch& match : kPlaceholder.globalMatch(source)) {
        output += source.mid(offset, match.capturedStart() - offset).toStdString();
        output +=
            fill(toLowerCase(match.captured(1).toStdString()), toLowerCase(match.captured(2).toStdString()));
        offset = match.capturedEnd();
    }
    return output + source.mid(offset).toStdString();
}

}  // namespace

void checkPlaceholders(const std::string& text) {
    replacePlaceholders(text, [](const std::string& name, const std::string&) {
        if (getFormatters().contains(name)) return name;
        std::string known;
        for (const auto& formatter : getFormatters()) known += (known.empty() ? "" : ", ") + formatter.first;
        throw InputError(formatText("{{{}}} is not a placeholder. The placeholders are {}.", name, known));
    });
}

std::string fillPlaceholders(const std::string& text, const LaunchResult& result,
                             const ViewSettings& viewSettings) {
    return replacePlaceholders(text, [&](const std::string& name, const std::string& buffer) {
        const std::string value =
            result.trace ? getFormatters().at(name)({result, viewSettings, buffer}) : "";
        return value.empty() ? std::string(result.finished ? kUnknownValueText : kPendingValueText) : value;
    });
}

}  // namespace launchscope
