#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <vector>

#include "data/launch.h"

namespace launchscope {

/// A thread ID in the high 32 bits and a loop iteration in the low 32, so the lowest key identifies the
/// owner. The iteration counts the thread's earlier accesses with the same source line, buffer and kind.
using OwnerKey = uint64_t;

constexpr OwnerKey makeOwnerKey(ThreadId thread, uint32_t iteration) {
    return OwnerKey{thread} << 32 | iteration;
}
constexpr ThreadId getOwnerThread(OwnerKey key) {
    return static_cast<ThreadId>(key >> 32);
}
constexpr uint32_t getOwnerIteration(OwnerKey key) {
    return static_cast<uint32_t>(key);
}

/// All accesses of one kind to one unit. Merging is commutative, so every schedule gives the same summary.
struct AccessSummary {
    OwnerKey lowest = ~OwnerKey{0};
    ThreadId highest = 0;
    uint32_t count = 0;

    void merge(const AccessSummary& other) {
        lowest = std::min(lowest, other.lowest);
        highest = std::max(highest, other.highest);
        count += other.count;
    }

    bool operator==(const AccessSummary&) const = default;
};

/// Consecutive units whose summaries have equal counts, and threads that advance by constant steps modulo
/// 2^64 or 2^32.
struct AccessRun {
    uint32_t first = 0;
    uint32_t length = 1;
    AccessSummary start;
    uint64_t lowestStep = 0;
    uint32_t highestStep = 0;

    uint64_t end() const { return uint64_t{first} + length; }
    AccessSummary at(uint64_t unit) const {
        const auto steps = static_cast<uint32_t>(unit - first);
        return {start.lowest + steps * lowestStep, start.highest + steps * highestStep, start.count};
    }

    /// Appends `next` and returns true if it continues this run. A run of one unit adopts the steps that lead
    /// to its neighbour.
    bool extend(const AccessRun& next) {
        if (end() != next.first || start.count != next.start.count) return false;
        const AccessSummary tail = at(end() - 1);
        const uint64_t toLowest = next.start.lowest - tail.lowest;
        const uint32_t toHighest = next.start.highest - tail.highest;
        const auto agrees = [&](const AccessRun& run) {
            return run.length == 1 || (run.lowestStep == toLowest && run.highestStep == toHighest);
        };
        if (!agrees(*this) || !agrees(next)) return false;
        length += next.length;
        lowestStep = toLowest;
        highestStep = toHighest;
        return true;
    }
};

/// The accessed units of a buffer as runs, in ascending order. It is lossless: an irregular pattern gives
/// short runs. A group of runs that recurs with constant shifts, as under 2D blocks or a stride, is stored
/// once.
class AccessRunList {
public:
    /// The increment of a run's first summary from one period to the next. It wraps on overflow.
    struct Shift {
        uint64_t lowest = 0;
        uint32_t highest = 0;
    };

    /// A group of stored runs that recurs `times` times.
    struct Repeat {
        uint32_t firstRun = 0;
        uint32_t runs = 0;
        uint32_t firstShift = 0;
        uint32_t period = 0;  ///< In units.
        uint32_t times = 0;
    };

    struct Storage {
        std::vector<AccessRun> runs;
        std::vector<Repeat> repeats;
        std::vector<Shift> shifts;  ///< One for each run of a repeat.
    };

    /// Iterates over the runs, with the repeats expanded.
    class Cursor {
    public:
        explicit Cursor(const Storage& storage) : storage_(&storage) { loadCurrentRun(); }

        bool atEnd() const { return run_ == storage_->runs.size(); }
        const AccessRun& operator*() const { return current_; }
        const AccessRun* operator->() const { return &current_; }
        bool operator==(std::default_sentinel_t /*end*/) const { return atEnd(); }
        Cursor& operator++();

        /// Advances to the first run that ends after `unit`. The cost is logarithmic in the distance.
        void seek(uint64_t unit) {
            if (!atEnd() && current_.end() <= unit) seekForward(unit);
        }

    private:
        const Repeat* findRepeat() const;
        void seekForward(uint64_t unit);
        void loadCurrentRun();

        const Storage* storage_;
        size_t run_ = 0;
        size_t repeat_ = 0;  ///< Index of the first repeat that does not end before `run_`.
        uint32_t periodIndex_ = 0;
        AccessRun current_;
    };

    AccessRunList() = default;
    /// `storage` must be sorted, as that of another list is.
    explicit AccessRunList(Storage storage) : storage_(std::move(storage)) {}

    /// `run` must not begin before the last one ends. It extends that one where it continues its steps.
    void append(const AccessRun& run);
    /// Appends all runs of `later`, in time proportional to its compressed size.
    void append(const AccessRunList& later);

    /// Concatenates consecutive `pieces`, and frees each as it is copied.
    static AccessRunList concatenate(std::vector<AccessRunList> pieces);

    /// Returns a count of zero for a unit that was not accessed.
    AccessSummary at(uint64_t unit) const;

    /// Visits, in no order, all runs that may have a thread of `threads` as their lowest or highest.
    void forEachRunOfThreads(ThreadRange threads, const std::function<void(const AccessRun&)>& visit) const;

    bool empty() const { return storage_.runs.empty(); }
    /// Returns the number of runs, with the repeats expanded.
    uint64_t size() const;
    Cursor begin() const { return Cursor(storage_); }
    static std::default_sentinel_t end() { return {}; }

    const Storage& getStorage() const { return storage_; }
    size_t bytes() const;
    void shrink();

private:
    /// Returns the number of stored runs after the last repeat.
    size_t countUnfoldedRuns() const;
    void foldRepeats();

    Storage storage_;
};

}  // namespace launchscope
