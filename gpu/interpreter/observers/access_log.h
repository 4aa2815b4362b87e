#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "data/access_runs.h"
#include "interpreter/state/lanes.h"

namespace launchscope::interpreter {

/// Collects the accesses of one layer, in any order. Each page of units keeps a list of runs, which may
/// overlap, until one record per unit would be smaller. Not thread-safe.
class AccessLog {
public:
    explicit AccessLog(uint64_t units) : unitCount_(units) {}

    /// Adds an access by each lane of `mask` to the unit `offsets[lane] >> unitShift`. The cost is
    /// proportional to the number of runs that the lanes form.
    void addWarp(const Lanes<uint64_t>& offsets, uint32_t unitShift, Mask mask, ThreadId firstThread,
                 const Lanes<uint32_t>& iterations);

    /// Prepares this log to be merged into another. This step needs no lock.
    void compactPages();

    /// Moves all accesses of `other` into this log.
    void mergeFrom(AccessLog& other, const std::stop_token& stop);

    AccessRunList takeResult(const std::stop_token& stop);

    /// Returns the approximate size of the accesses added since the last merge, which usually compresses them
    /// greatly.
    uint64_t getUncompactedBytes() const { return uncompactedBytes_; }

private:
    static constexpr uint32_t kPageUnits = 8192;

    struct DensePage {
        DensePage();
        void merge(const AccessRun& run);

        std::array<OwnerKey, kPageUnits> lowest;
        std::array<ThreadId, kPageUnits> highest{};
        std::array<uint32_t, kPageUnits> count{};
    };

    struct Page {
        /// Returns the growth in bytes.
        size_t addToList(const AccessRun& run);
        void merge(const AccessRunList& list);
        void makeDense();
        void addCompactedList(AccessRunList list, uint32_t firstUnit);

        /// Empties the page, and returns its accesses as sorted, disjoint runs.
        AccessRunList compact(uint32_t firstUnit);

        std::vector<AccessRun> runs;
        std::unique_ptr<DensePage> dense;
        std::vector<AccessRunList> compactedLists;  ///< From merged pages. They may overlap.
    };

    void allocatePages();
    void addWithinPage(const AccessRun& run);

    uint64_t unitCount_;
    std::vector<Page> pages_;  ///< Empty until the first access.
    uint64_t uncompactedBytes_ = 0;
};

}  // namespace launchscope::interpreter
