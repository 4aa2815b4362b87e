#include "interpreter/block_sample.h"

#include <algorithm>
#include <array>
#include <vector>

#include "support/index_set.h"

namespace launchscope {
namespace {

/// Divides [0, length) into the first block, up to `interiorCount` ranges, and the last two blocks. The block
/// before the last contains the edge of a stencil when the last one is nearly empty.
std::vector<IndexRange> divideAxis(uint64_t length, uint64_t interiorCount) {
    std::vector<IndexRange> strata{{0, 1}};
    const uint64_t interiorLength = length - std::min<uint64_t>(length, 3);
    interiorCount = std::min(interiorCount, interiorLength);
    for (uint64_t i = 1; i <= interiorCount; ++i)
        strata.push_back({strata.back().end, 1 + interiorLength * i / interiorCount});
    while (strata.back().end < length) strata.push_back({strata.back().end, strata.back().end + 1});
    return strata;
}

/// Returns an index next to the middle of `stratum`. Consecutive `ordinal`s give consecutive residues modulo
/// 4, so that the sample does not alias with a kernel that treats even and odd blocks differently.
uint64_t selectIndex(const IndexRange& stratum, uint64_t ordinal) {
    const uint64_t length = stratum.end - stratum.begin;
    const uint64_t period = length >= 4 ? 4 : std::min<uint64_t>(length, 2);
    const uint64_t first = stratum.begin + (length - period) / 2;
    return first + (ordinal + period - first % period) % period;
}

void sampleSegment(const Segment& segment, uint64_t segmentCount, std::map<uint64_t, uint64_t>& weights) {
    constexpr std::array<uint64_t, 4> kInteriorCounts{1, 16, 4, 2};  // By the number of long axes.
    const Dim3& grid = segment.grid;
    const uint64_t interiorCount = kInteriorCounts.at(int{grid.x > 3} + int{grid.y > 3} + int{grid.z > 3});
    const std::vector<IndexRange> xs = divideAxis(grid.x, interiorCount);
    const std::vector<IndexRange> ys = divideAxis(grid.y, interiorCount);
    const std::vector<IndexRange> zs = divideAxis(grid.z, interiorCount);
    const Dim3 strataCounts{xs.size(), ys.size(), zs.size()};
    for (uint64_t i = 0; i < strataCounts.volume(); ++i) {
        const auto [x, y, z] = strataCounts.toCoordinates(i);
        const Dim3 blockIndex{selectIndex(xs[x], x), selectIndex(ys[y], y), selectIndex(zs[z], z)};
        const Dim3 extent{xs[x].end - xs[x].begin, ys[y].end - ys[y].begin, zs[z].end - zs[z].begin};
        weights[segment.firstBlock + grid.toLinearIndex(blockIndex)] = segmentCount * extent.volume();
    }
}

}  // namespace

std::map<uint64_t, uint64_t> sampleBlocks(const Launch& launch) {
    std::map<uint64_t, uint64_t> weights;
    if (launch.segments > 1) sampleSegment(launch.segment(0), launch.segments - 1, weights);
    sampleSegment(launch.segment(launch.segments - 1), 1, weights);
    return weights;
}

}  // namespace launchscope
