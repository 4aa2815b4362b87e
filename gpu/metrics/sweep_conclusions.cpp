#include "metrics/sweep_conclusions.h"

#include <cmath>

#include "data/launch_format.h"
#include "metrics/performance.h"
#include "support/format.h"

namespace launchscope {
namespace {

const TimingKind& findTimingKind(std::optional<Timing> Timings::* field) {
    return *std::ranges::find(kTimingKinds, field, &TimingKind::field);
}

std::optional<Crossover> findCrossover(const Sweep& sweep, const TimingKind& gpu, const TimingKind& cpu) {
    struct Lead {
        double value, ms, margin;  // All logarithms. The margin is positive where the GPU wins.
    };
    std::vector<Lead> leads;
    for (const SweepPoint& point : sweep.points) {
        const auto& onGpu = point.timings.*gpu.field;
        const auto& onCpu = point.timings.*cpu.field;
        if (onGpu && onCpu)
            leads.push_back({std::log(std::max(1.0, double(point.value.volume()))), std::log(onGpu->ms),
                             std::log(onCpu->ms / onGpu->ms)});
    }
    if (leads.empty()) return std::nullopt;
    using enum Crossover::Kind;
    const auto wins = [](const Lead& lead) { return lead.margin > 0; };
    const auto loss = std::find_if_not(leads.rbegin(), leads.rend(), wins);
    if (loss == leads.rend()) return Crossover{&gpu, &cpu, Always};
    if (loss == leads.rbegin())
        return Crossover{&gpu, &cpu, std::ranges::any_of(leads, wins) ? NotAtTheEnd : Never};
    const Lead& win = *std::prev(loss);
    const double fraction = loss->margin / (loss->margin - win.margin);
    return Crossover{&gpu, &cpu, From, std::exp(std::lerp(loss->value, win.value, fraction)),
                     std::exp(std::lerp(loss->ms, win.ms, fraction))};
}

std::string describeCrossover(const Crossover& crossover, std::string_view name) {
    const char* candidate = crossover.cpu->field == &Timings::cpuSerial ? "one CPU thread" : "all cores";
    switch (crossover.kind) {
        case Crossover::Kind::Never: return formatText("beats {} at no {} tried", candidate, name);
        case Crossover::Kind::Always: return formatText("beats {} at every {} tried", candidate, name);
        case Crossover::Kind::NotAtTheEnd:
            return formatText("beats {} at times, but not at the largest {}", candidate, name);
        case Crossover::Kind::From: break;
    }
    const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(crossover.value)) - 1));
    return formatText("beats {} from {} ≈ {}", candidate, name,
                      formatGroupedInteger(std::llround(std::round(crossover.value / unit) * unit)));
}

std::vector<std::string> describeCrossovers(const Sweep& sweep) {
    std::vector<std::string> messages;
    const std::vector<Crossover> crossovers = findCrossovers(sweep);
    for (const auto field : {&Timings::gpuTotal, &Timings::gpuKernel}) {
        std::vector<std::string> clauses;
        for (const Crossover& crossover : crossovers) {
            if (crossover.gpu->field == field)
                clauses.push_back(
                    describeCrossover(crossover, sweep.plan.over == SweepAxis::N ? "N" : "work"));
        }
        if (clauses.empty()) continue;
        messages.push_back(
            formatText("{} {}.", field == &Timings::gpuTotal ? "End to end, the GPU" : "The kernel alone",
                       joinValues(clauses, ", and ")));
    }
    return messages;
}

std::string describeSearch(const Sweep& sweep) {
    const SweepPoint& best = findBestPoint(sweep);
    const Timings& now = sweep.current.timings;
    if (&best == &sweep.current)
        return "No correct launch that was tried is clearly faster than the current one.";
    const std::string winner = formatText("Best: {}, at {} end to end.", formatPointLabel(sweep, best),
                                          formatDuration(best.timings.gpuTotal->ms));
    if (!now.gpuTotal || !now.gpuKernel || !best.timings.gpuKernel)
        return winner + " The current launch has no time to compare.";
    return formatText("{} Against the current launch it is {}, and its kernel alone is {}.", winner,
                      describeChange(*best.timings.gpuTotal, *now.gpuTotal),
                      describeChange(*best.timings.gpuKernel, *now.gpuKernel));
}

}  // namespace

std::optional<Throughput> computePointThroughput(const Sweep& sweep, const SweepPoint& point) {
    return computeThroughput(point.timings, point.bytes, getTimedDevice(sweep.base));
}

std::string_view getOutcomeName(const SweepPoint& point) {
    return getEnumName(point.problem.empty() || point.verdict == Verdict::LaunchRejected ? point.verdict
                                                                                         : Verdict::Wrong);
}

const SweepPoint* findFastestPoint(const Sweep& sweep) {
    const SweepPoint* found = nullptr;
    for (const SweepPoint& point : sweep.points) {
        const auto& time = point.timings.*sweep.getTimingField();
        if (time && (!found || time->ms < (found->timings.*sweep.getTimingField())->ms)) found = &point;
    }
    return found;
}

const SweepPoint& findBestPoint(const Sweep& sweep) {
    const SweepPoint* candidate = findFastestPoint(sweep);
    if (!candidate) return sweep.current;
    const auto& now = sweep.current.timings.*sweep.getTimingField();
    return !now || isClearlyFaster(*(candidate->timings.*sweep.getTimingField()), *now) ? *candidate
                                                                                        : sweep.current;
}

std::string_view getSweepAxisName(const Sweep& sweep) {
    constexpr std::array kQuantities{"elements (N)", "threads per block",         "blocks per grid",
                                     "streams",      "multiply-adds per element", "block and grid",
                                     "launch"};
    return kQuantities.at(size_t(sweep.plan.over));
}

std::string formatPointLabel(const Sweep& sweep, const SweepPoint& point) {
    const Launch& launch = point.launch;
    if (sweep.plan.over == SweepAxis::N) return "N = " + formatSize(point.value);
    if (sweep.plan.over < SweepAxis::BlockByGrid)
        return formatText("{} {}", getEnumName(sweep.plan.over), formatSize(point.value));
    std::string shape = formatText("block {}, grid {}", formatSize(launch.block), formatSize(launch.grid));
    if (sweep.plan.over == SweepAxis::BlockByGrid) return shape;
    return formatText("{}, {}, {}", shape, getEnumName(launch.memory), formatCount(launch.streams, "stream"));
}

std::string describeSweepTimingSource(const Sweep& sweep) {
    if (!sweep.base.recordedOn.empty() && getTimedDevice(sweep.base) == nullptr)
        return "All times are recorded.";
    if (sweep.affectsCpuTimes() || !sweep.base.modelledGpu) return describeTimingSource(sweep.base);
    return "All times are " + describeSource(sweep.base, TimeSource::Modelled) + ".";
}

std::vector<std::string> listConclusions(const Sweep& sweep) {
    if (sweep.affectsCpuTimes()) return describeCrossovers(sweep);
    const SweepPoint* winner = findFastestPoint(sweep);
    if (!winner) return {};
    if (sweep.plan.over == SweepAxis::Best) return {describeSearch(sweep)};
    const Timing& time = *(winner->timings.*sweep.getTimingField());
    std::string message =
        formatText("Fastest: {}, at {}", formatPointLabel(sweep, *winner), formatDuration(time.ms));
    const auto rate = computePointThroughput(sweep, *winner);
    if (rate && sweep.getTimingField() == &Timings::gpuKernel) message += " (" + rate->text() + ")";
    if (const auto& now = sweep.current.timings.*sweep.getTimingField())
        message += ". Against the launch it started from: " + describeChange(time, *now);
    return {message + "."};
}

std::vector<Crossover> findCrossovers(const Sweep& sweep) {
    std::vector<Crossover> found;
    if (!sweep.affectsCpuTimes()) return found;
    for (const auto gpu : {&Timings::gpuTotal, &Timings::gpuKernel}) {
        for (const auto cpu : {&Timings::cpuSerial, &Timings::cpuParallel}) {
            if (const auto crossover = findCrossover(sweep, findTimingKind(gpu), findTimingKind(cpu)))
                found.push_back(*crossover);
        }
    }
    return found;
}

}  // namespace launchscope
