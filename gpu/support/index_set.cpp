#include "support/index_set.h"

#include <algorithm>

namespace launchscope {

IndexSet::IndexSet(std::vector<IndexRange> ranges) {
    std::ranges::sort(ranges, {}, &IndexRange::begin);
    for (const IndexRange& range : ranges) append(range);
}

void IndexSet::append(IndexRange range) {
    if (range.end <= range.begin) return;
    if (ranges_.empty() || range.begin > ranges_.back().end) {
        ranges_.push_back(range);
        count_ += range.size();
    } else if (range.end > ranges_.back().end) {
        count_ += range.end - ranges_.back().end;
        ranges_.back().end = range.end;
    }
}

std::span<const IndexRange> IndexSet::findOverlapping(IndexRange window) const {
    if (window.end <= window.begin) return {};
    const auto first = std::ranges::upper_bound(ranges_, window.begin, {}, &IndexRange::end);
    const auto last = std::ranges::lower_bound(first, ranges_.end(), window.end, {}, &IndexRange::begin);
    return {first, last};
}

IndexSet computeUnion(const IndexSet& left, const IndexSet& right) {
    std::vector<IndexRange> ranges(left.ranges().size() + right.ranges().size());
    std::ranges::merge(left.ranges(), right.ranges(), ranges.begin(), {}, &IndexRange::begin,
                       &IndexRange::begin);
    IndexSet all;
    for (const IndexRange& range : ranges) all.append(range);
    return all;
}

IndexSet computeDifference(const IndexSet& left, const IndexSet& right) {
    IndexSet rest;
    for (IndexRange range : left.ranges()) {
        for (const IndexRange& removed : right.findOverlapping(range)) {
            if (removed.begin > range.begin) rest.append({range.begin, removed.begin});
            range.begin = removed.end;
        }
        if (range.begin < range.end) rest.append(range);
    }
    return rest;
}

IndexSet computeIntersection(const IndexSet& left, const IndexSet& right) {
    return computeDifference(left, computeDifference(left, right));
}

}  // namespace launchscope
