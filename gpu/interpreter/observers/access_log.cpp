#include "interpreter/observers/access_log.h"

#include <algorithm>
#include <utility>

#include "support/parallel.h"
#include "support/vectorized.h"

namespace launchscope::interpreter {
namespace {

constexpr size_t kMaxRunsPerPage = 1280;

/// A stencil interleaves several accesses to one row, and each extends a different run.
constexpr size_t kExtendableRunCount = 8;

constexpr size_t kMergeSlackBytes = 2048;
constexpr uint64_t kPagesPerChunk = 4;

}  // namespace

AccessLog::DensePage::DensePage() {
    lowest.fill(AccessSummary{}.lowest);
}

[[gnu::always_inline]] inline void AccessLog::DensePage::merge(const AccessRun& run) {
    const size_t first = run.first % kPageUnits;
    const size_t end = first + run.length;
    const uint64_t lowestStep = run.lowestStep;
    const uint32_t highestStep = run.highestStep;
    AccessSummary summary = run.start;
    for (size_t i = first; i < end; ++i, summary.lowest += lowestStep, summary.highest += highestStep) {
        lowest[i] = lowest[i] < summary.lowest ? lowest[i] : summary.lowest;
        highest[i] = highest[i] < summary.highest ? summary.highest : highest[i];
        count[i] += summary.count;
    }
}

size_t AccessLog::Page::addToList(const AccessRun& run) {
    for (size_t distance = 1; distance <= std::min(runs.size(), kExtendableRunCount); ++distance) {
        if (runs[runs.size() - distance].extend(run)) return 0;
    }
    runs.push_back(run);
    if (runs.size() < kMaxRunsPerPage) return sizeof run;
    makeDense();
    return sizeof(DensePage) - kMaxRunsPerPage * sizeof run;
}

void AccessLog::Page::merge(const AccessRunList& list) {
    for (const AccessRun& run : list) {
        if (dense) {
            dense->merge(run);
        } else {
            addToList(run);
        }
    }
}

void AccessLog::Page::makeDense() {
    dense = std::make_unique<DensePage>();
    for (const AccessRun& run : std::exchange(runs, {})) dense->merge(run);
}

/// The lists are merged whenever their size doubles, so the cost stays linear. A page that proves irregular
/// stays dense.
void AccessLog::Page::addCompactedList(AccessRunList list, uint32_t firstUnit) {
    if (dense) return merge(list);
    compactedLists.push_back(std::move(list));
    size_t bytes = 0;
    for (const AccessRunList& existing : compactedLists) bytes += sizeof existing + existing.bytes();
    if (bytes < std::min(2 * compactedLists.front().bytes() + kMergeSlackBytes, sizeof(DensePage))) return;
    AccessRunList merged = compact(firstUnit);
    if (merged.bytes() < sizeof(DensePage) / 2) return compactedLists.push_back(std::move(merged));
    makeDense();
    merge(merged);
}

AccessRunList AccessLog::Page::compact(uint32_t firstUnit) {
    if (!dense && runs.empty() && compactedLists.size() == 1)
        return std::move(std::exchange(compactedLists, {}).front());
    for (const AccessRunList& list : std::exchange(compactedLists, {})) merge(list);
    std::ranges::sort(runs, {}, &AccessRun::first);
    const auto areOverlapping = [](const AccessRun& a, const AccessRun& b) { return a.end() > b.first; };
    if (std::ranges::adjacent_find(runs, areOverlapping) != runs.end()) makeDense();
    AccessRunList compacted;
    for (const AccessRun& run : std::exchange(runs, {})) compacted.append(run);
    if (const std::unique_ptr<DensePage> units = std::move(dense)) {
        AccessRun current{.length = 0};
        for (uint32_t i = 0; i < kPageUnits; ++i) {
            const AccessRun unit{firstUnit + i, 1, {units->lowest[i], units->highest[i], units->count[i]}};
            if (unit.start.count != 0 && !current.extend(unit))
                compacted.append(std::exchange(current, unit));
        }
        compacted.append(current);
    }
    compacted.shrink();
    return compacted;
}

void AccessLog::allocatePages() {
    if (pages_.empty()) pages_.resize(divideRoundingUp(unitCount_, kPageUnits));
}

[[gnu::always_inline]] inline void AccessLog::addWithinPage(const AccessRun& run) {
    Page& page = pages_[run.first / kPageUnits];
    if (page.dense) {
        page.dense->merge(run);
    } else {
        uncompactedBytes_ += page.addToList(run);
    }
}

LAUNCHSCOPE_VECTORIZED void AccessLog::addWarp(const Lanes<uint64_t>& offsets, uint32_t unitShift, Mask mask,
                                               ThreadId firstThread, const Lanes<uint32_t>& iterations) {
    if (pages_.empty()) allocatePages();
    std::array<uint32_t, kWarpSize + 1> units;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) units[lane] = offsets[lane] >> unitShift;
    units.back() = 0;

    // Bit l of `sameUnit` and `nextUnit` is set if lane l + 1 continues the run of lane l.
    const uint32_t iteration = iterations[getFirstLane(mask)];
    const Mask sameIteration =
        mask & makeLaneMask([&](uint32_t lane) { return iterations[lane] == iteration; });
    const Mask sameUnit =
        mask & mask >> 1 & makeLaneMask([&](uint32_t lane) { return units[lane + 1] == units[lane]; });
    const Mask nextUnit = sameIteration & sameIteration >> 1 &
                          makeLaneMask([&](uint32_t lane) { return units[lane + 1] == units[lane] + 1; });

    while (mask != 0) {
        const uint32_t lane = getFirstLane(mask);
        const uint32_t unit = units[lane];
        const ThreadId thread = firstThread + lane;
        const uint32_t sharingCount = std::countr_one(sameUnit >> lane) + 1;
        const uint32_t length =
            std::min<uint32_t>(std::countr_one(nextUnit >> lane) + 1, kPageUnits - unit % kPageUnits);
        addWithinPage({unit,
                       length,
                       {makeOwnerKey(thread, iterations[lane]), thread + sharingCount - 1, sharingCount},
                       makeOwnerKey(1, 0),
                       1});
        mask &= ~makeLowLaneMask(lane + sharingCount + length - 1);
    }
}

void AccessLog::compactPages() {
    for (size_t i = 0; i < pages_.size(); ++i) {
        AccessRunList list = pages_[i].compact(i * kPageUnits);
        if (!list.empty()) pages_[i].compactedLists.push_back(std::move(list));
    }
}

void AccessLog::mergeFrom(AccessLog& other, const std::stop_token& stop) {
    std::vector<Page> otherPages = std::exchange(other.pages_, {});
    other.uncompactedBytes_ = 0;
    if (otherPages.empty()) return;
    allocatePages();
    parallelForChunks(otherPages.size(), kPagesPerChunk, stop, [&](IndexRange chunk) {
        for (uint64_t i = chunk.begin; i < chunk.end; ++i) {
            AccessRunList list = otherPages[i].compact(i * kPageUnits);
            if (!list.empty()) pages_[i].addCompactedList(std::move(list), i * kPageUnits);
        }
    });
}

AccessRunList AccessLog::takeResult(const std::stop_token& stop) {
    std::vector<AccessRunList> chunks(divideRoundingUp(pages_.size(), kPagesPerChunk) + 1);
    parallelForChunks(pages_.size(), kPagesPerChunk, stop, [&](IndexRange chunk) {
        AccessRunList& runs = chunks[chunk.begin / kPagesPerChunk];
        for (uint64_t i = chunk.begin; i < chunk.end; ++i) runs.append(pages_[i].compact(i * kPageUnits));
        runs.shrink();
    });
    pages_ = std::vector<Page>();
    return AccessRunList::concatenate(std::move(chunks));
}

}  // namespace launchscope::interpreter
