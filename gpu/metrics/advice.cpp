#include "metrics/advice.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/format.h"

namespace launchscope {
namespace {

/// Accesses are uncoalesced from this ratio of sectors to the minimum. Misaligned rows and 3-byte pixels stay
/// below it.
constexpr uint64_t kWastefulSectors = 4;
/// With fewer branches, the single partial warp at the end of an array would count as divergence.
constexpr uint64_t kBranchesToJudge = 8;

double computeRatio(uint64_t part, uint64_t whole) {
    return double(part) / double(std::max<uint64_t>(1, whole));
}

LineMetric makeLineMetric(const AccessCost& cost) {
    const std::string what = describeAccess(cost.access, cost.buffer);
    if (cost.space == MemorySpace::Shared) {
        const double ways = computeRatio(cost.transactions, cost.idealTransactions);
        return {cost.line, formatText("{:.0f}-way", ways),
                ways > 1 ? formatText("The {} has a {:.3g}-way bank conflict.", what, ways)
                         : formatText("The {} has no bank conflict.", what),
                ways >= 2};
    }
    const double sectors = computeRatio(cost.transactions, cost.requests);
    return {cost.line, formatCount(std::llround(sectors), "sector"),
            formatText("The {} takes {:.3g} sectors per request, and its data would fit in {:.3g}.", what,
                       sectors, computeRatio(cost.idealTransactions, cost.requests)),
            cost.transactions >= kWastefulSectors * cost.idealTransactions};
}

LineMetric makeLineMetric(const BranchCost& cost) {
    const double percent = std::floor(100 * computeRatio(cost.branches - cost.divergent, cost.branches));
    return {cost.line, formatText("{:.0f}%", percent),
            formatText("Branch efficiency is {:.0f}%: the warp diverged at {} of {} branches.", percent,
                       formatGroupedInteger(cost.divergent), formatGroupedInteger(cost.branches)),
            cost.branches >= kBranchesToJudge && 2 * (cost.divergent - cost.lone) >= cost.branches};
}

}  // namespace

std::string describeAccess(AccessKind kind, const std::string& memory) {
    constexpr std::array kWords{"load from ", "store to ", "atomic on "};
    return kWords.at(size_t(kind)) + memory;
}

std::vector<LineMetric> listLineMetrics(const LaunchResult& result) {
    std::vector<LineMetric> metrics;
    metrics.reserve(result.accesses.size() + result.branches.size());
    for (const AccessCost& cost : result.accesses) metrics.push_back(makeLineMetric(cost));
    for (const BranchCost& cost : result.branches) {
        if (cost.divergent != 0) metrics.push_back(makeLineMetric(cost));
    }
    std::ranges::stable_sort(metrics, {},
                             [](const LineMetric& one) { return std::pair(one.line, !one.needsAdvice); });
    return metrics;
}

std::vector<Finding> createPerformanceHints(const LaunchResult& result) {
    std::vector<Finding> advice;
    if (std::ranges::count(result.findings, Severity::Error, &Finding::severity) != 0) return advice;
    const auto advise = [&](const LineMetric& metric, Finding finding) {
        finding.severity = Severity::Note;
        finding.line = metric.line;
        finding.message = metric.message;
        if (metric.needsAdvice) advice.push_back(std::move(finding));
    };
    for (const AccessCost& cost : result.accesses) {
        const bool shared = cost.space == MemorySpace::Shared;
        advise(makeLineMetric(cost), {.kind = shared ? FindingKind::BankConflict : FindingKind::Uncoalesced,
                                      .buffer = cost.buffer,
                                      .space = cost.space,
                                      .fix = shared ? "Let consecutive threads access consecutive words, or "
                                                      "pad the tile with one more column."
                                                    : "Let consecutive threads access consecutive elements, "
                                                      "so that the accesses coalesce."});
    }
    for (const BranchCost& cost : result.branches) {
        advise(makeLineMetric(cost),
               {.kind = FindingKind::DivergentBranch,
                .fix = "Arrange the work so that the 32 threads of a warp take the same branch."});
    }
    return advice;
}

std::vector<Finding> listFindingsAndAdvice(const LaunchResult& result) {
    std::vector<Finding> all = result.findings;
    all.insert(all.end(), result.advice.begin(), result.advice.end());
    return all;
}

}  // namespace launchscope
