#include "data/access_runs.h"

#include <span>
#include <utility>

namespace launchscope {
namespace {

constexpr uint32_t kMaxRunsPerPeriod = 32;
constexpr uint32_t kRunsBetweenSearches = 4;

/// Returns how many periods are needed to fold a pattern: two give the shifts, and a third confirms them. A
/// short pattern must last longer than the longest period, because it may be part of a longer pattern.
constexpr uint32_t getMinPeriodCount(uint32_t runsInPeriod) {
    return std::max(3U, kMaxRunsPerPeriod / runsInPeriod + 1);
}

AccessRun shiftRun(AccessRun run, uint32_t period, const AccessRunList::Shift& shift, uint32_t times) {
    run.first += times * period;
    run.start.lowest += times * shift.lowest;
    run.start.highest += times * shift.highest;
    return run;
}

AccessRunList::Shift computeShift(const AccessRun& one, const AccessRun& next) {
    return {next.start.lowest - one.start.lowest, next.start.highest - one.start.highest};
}

bool isSameRun(const AccessRun& one, const AccessRun& other) {
    return one.first == other.first && one.length == other.length && one.start == other.start &&
           (one.length == 1 || (one.lowestStep == other.lowestStep && one.highestStep == other.highestStep));
}

/// Returns whether `runs` repeat with a period of `count` runs. It checks the latest first, where a mismatch
/// is likeliest.
bool isPeriodic(std::span<const AccessRun> runs, size_t count) {
    const uint32_t period = runs[count].first - runs[0].first;
    for (size_t i = runs.size() - 1; i >= count; --i) {
        if (runs[i].first - runs[i - count].first != period) return false;
        const AccessRun& model = runs[i % count];
        if (!isSameRun(shiftRun(model, period, computeShift(model, runs[i % count + count]), i / count),
                       runs[i]))
            return false;
    }
    return true;
}

/// Returns the first index at or after `from` whose item fails `isBefore`, by exponential search.
template <class Item, class Predicate>
size_t searchExponentially(const std::vector<Item>& items, size_t from, Predicate isBefore) {
    size_t reach = 1;
    while (from + reach < items.size() && isBefore(items[from + reach - 1])) reach *= 2;
    const auto candidates = std::span(items).subspan(from, std::min(reach, items.size() - from));
    return from + (std::ranges::partition_point(candidates, isBefore) - candidates.begin());
}

}  // namespace

const AccessRunList::Repeat* AccessRunList::Cursor::findRepeat() const {
    const std::vector<Repeat>& repeats = storage_->repeats;
    return repeat_ < repeats.size() && repeats[repeat_].firstRun <= run_ ? &repeats[repeat_] : nullptr;
}

void AccessRunList::Cursor::loadCurrentRun() {
    if (atEnd()) return;
    current_ = storage_->runs[run_];
    if (periodIndex_ == 0) return;
    const Repeat& enclosing = storage_->repeats[repeat_];
    current_ = shiftRun(current_, enclosing.period,
                        storage_->shifts[enclosing.firstShift + run_ - enclosing.firstRun], periodIndex_);
}

AccessRunList::Cursor& AccessRunList::Cursor::operator++() {
    const Repeat* enclosing = findRepeat();
    ++run_;
    if (enclosing != nullptr && run_ == enclosing->firstRun + enclosing->runs) {
        if (++periodIndex_ < enclosing->times) {
            run_ = enclosing->firstRun;
        } else {
            periodIndex_ = 0;
            ++repeat_;
        }
    }
    loadCurrentRun();
    return *this;
}

void AccessRunList::Cursor::seekForward(uint64_t unit) {
    if ((++*this).atEnd() || current_.end() > unit) return;
    run_ =
        searchExponentially(storage_->runs, run_, [&](const AccessRun& run) { return run.first <= unit; }) -
        1;
    repeat_ = searchExponentially(storage_->repeats, repeat_,
                                  [&](const Repeat& one) { return one.firstRun + one.runs <= run_; });
    periodIndex_ = 0;
    if (const Repeat* enclosing = findRepeat()) {
        run_ = enclosing->firstRun;
        const auto units = static_cast<uint32_t>(std::min<uint64_t>(unit - storage_->runs[run_].first, ~0U));
        periodIndex_ = std::min(units / enclosing->period, enclosing->times - 1);
    }
    loadCurrentRun();
    while (!atEnd() && current_.end() <= unit) ++*this;
}

size_t AccessRunList::countUnfoldedRuns() const {
    if (storage_.repeats.empty()) return storage_.runs.size();
    return storage_.runs.size() - storage_.repeats.back().firstRun - storage_.repeats.back().runs;
}

void AccessRunList::foldRepeats() {
    auto& [runs, repeats, shifts] = storage_;
    const size_t unfoldedCount = countUnfoldedRuns();
    if (!repeats.empty() && unfoldedCount == repeats.back().runs) {
        Repeat& open = repeats.back();
        size_t same = 0;
        while (same < unfoldedCount && isSameRun(runs[open.firstRun + open.runs + same],
                                                 shiftRun(runs[open.firstRun + same], open.period,
                                                          shifts[open.firstShift + same], open.times)))
            ++same;
        if (same != unfoldedCount) return;
        ++open.times;
        return runs.resize(runs.size() - unfoldedCount);
    }
    // Looking for a pattern costs more than all else, and finding it a few runs late costs little.
    if (unfoldedCount <= kMaxRunsPerPeriod || unfoldedCount % kRunsBetweenSearches != 1) return;
    const size_t last = runs.size() - 1;
    for (uint32_t count = 1; count <= kMaxRunsPerPeriod && size_t{3} * count <= unfoldedCount; ++count) {
        // Most candidates fail this test, which avoids the divisions below for an irregular trace.
        const OwnerKey middle = runs[last - count].start.lowest;
        const OwnerKey shift = runs[last].start.lowest - middle;
        if (shift != middle - runs[last - size_t{2} * count].start.lowest) continue;
        const uint32_t times = getMinPeriodCount(count);
        if (size_t{times} * count > unfoldedCount) continue;
        const auto first = static_cast<uint32_t>(runs.size() - size_t{times} * count);
        const OwnerKey earliest = runs[first + count - 1].start.lowest;
        if (runs[last].start.lowest - earliest != (times - 1) * shift) continue;
        if (!isPeriodic(std::span(runs).subspan(first), count)) continue;
        repeats.push_back({first, count, static_cast<uint32_t>(shifts.size()),
                           runs[first + count].first - runs[first].first, times});
        for (uint32_t i = first; i < first + count; ++i)
            shifts.push_back(computeShift(runs[i], runs[i + count]));
        runs.resize(first + count);
        return;
    }
}

void AccessRunList::append(const AccessRun& run) {
    if (run.length == 0 || run.start.count == 0) return;
    if (countUnfoldedRuns() != 0) {
        if (storage_.runs.back().extend(run)) return;
        foldRepeats();  // Only now is the last run complete.
    }
    storage_.runs.push_back(run);
}

void AccessRunList::append(const AccessRunList& later) {
    const Storage& from = later.storage_;
    size_t next = 0;
    for (Repeat repeat : from.repeats) {
        for (; next < repeat.firstRun; ++next) append(from.runs[next]);
        const auto runs = std::span(from.runs).subspan(next, repeat.runs);
        const auto shifts = std::span(from.shifts).subspan(repeat.firstShift, repeat.runs);
        next += repeat.runs;
        repeat.firstRun = storage_.runs.size();
        repeat.firstShift = storage_.shifts.size();
        storage_.repeats.push_back(repeat);
        storage_.runs.insert(storage_.runs.end(), runs.begin(), runs.end());
        storage_.shifts.insert(storage_.shifts.end(), shifts.begin(), shifts.end());
    }
    for (; next < from.runs.size(); ++next) append(from.runs[next]);
}

AccessRunList AccessRunList::concatenate(std::vector<AccessRunList> pieces) {
    AccessRunList all;
    size_t totalRunCount = 0;
    for (const AccessRunList& piece : pieces) totalRunCount += piece.storage_.runs.size();
    all.storage_.runs.reserve(totalRunCount);
    for (AccessRunList& piece : pieces) all.append(std::exchange(piece, {}));
    return all;
}

AccessSummary AccessRunList::at(uint64_t unit) const {
    Cursor run = begin();
    run.seek(unit);
    return run.atEnd() || run->first > unit ? AccessSummary{} : run->at(unit);
}

void AccessRunList::forEachRunOfThreads(ThreadRange threads,
                                        const std::function<void(const AccessRun&)>& visit) const {
    // Threads change linearly along a run and from period to period, so the corners bound them.
    const auto mayContainThreads = [&](const AccessRun& head, const AccessRun& tail) {
        AccessSummary all = head.start;
        for (const AccessSummary& corner : {head.at(head.end() - 1), tail.start, tail.at(tail.end() - 1)})
            all.merge(corner);
        return all.highest >= threads.begin && getOwnerThread(all.lowest) < threads.end;
    };
    auto repeat = storage_.repeats.begin();
    for (size_t i = 0; i < storage_.runs.size(); ++i) {
        const AccessRun& run = storage_.runs[i];
        if (repeat != storage_.repeats.end() && i == repeat->firstRun + repeat->runs) ++repeat;
        if (repeat == storage_.repeats.end() || i < repeat->firstRun) {
            if (mayContainThreads(run, run)) visit(run);
            continue;
        }
        const Shift& shift = storage_.shifts[repeat->firstShift + i - repeat->firstRun];
        if (!mayContainThreads(run, shiftRun(run, repeat->period, shift, repeat->times - 1))) continue;
        for (uint32_t time = 0; time < repeat->times; ++time)
            visit(shiftRun(run, repeat->period, shift, time));
    }
}

uint64_t AccessRunList::size() const {
    uint64_t runs = storage_.runs.size();
    for (const Repeat& repeat : storage_.repeats) runs += uint64_t{repeat.runs} * (repeat.times - 1);
    return runs;
}

size_t AccessRunList::bytes() const {
    return storage_.runs.size() * sizeof(AccessRun) + storage_.repeats.size() * sizeof(Repeat) +
           storage_.shifts.size() * sizeof(Shift);
}

void AccessRunList::shrink() {
    storage_.runs.shrink_to_fit();
    storage_.repeats.shrink_to_fit();
    storage_.shifts.shrink_to_fit();
}

}  // namespace launchscope
