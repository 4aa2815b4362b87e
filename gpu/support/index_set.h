#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace launchscope {

/// Half-open.
struct IndexRange {
    uint64_t begin = 0;
    uint64_t end = 0;

    uint64_t size() const { return end - begin; }
    bool operator==(const IndexRange&) const = default;
};

/// Indices, kept as sorted ranges that neither overlap nor touch.
class IndexSet {
public:
    IndexSet() = default;

    /// The ranges may come in any order, and overlap.
    explicit IndexSet(std::vector<IndexRange> ranges);

    /// `range` must not begin before the last one added does.
    void append(IndexRange range);

    bool empty() const { return ranges_.empty(); }
    uint64_t count() const { return count_; }
    const std::vector<IndexRange>& ranges() const { return ranges_; }

    /// Returns the ranges that overlap `window`, unclipped.
    std::span<const IndexRange> findOverlapping(IndexRange window) const;
    bool intersects(IndexRange window) const { return !findOverlapping(window).empty(); }
    bool contains(uint64_t index) const { return intersects({index, index + 1}); }

    bool operator==(const IndexSet&) const = default;

private:
    std::vector<IndexRange> ranges_;
    uint64_t count_ = 0;
};

IndexSet computeUnion(const IndexSet& left, const IndexSet& right);
/// Returns the indices of `left` that are not in `right`.
IndexSet computeDifference(const IndexSet& left, const IndexSet& right);
IndexSet computeIntersection(const IndexSet& left, const IndexSet& right);

}  // namespace launchscope
