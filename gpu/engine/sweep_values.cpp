#include "engine/sweep_values.h"

#include <bit>

namespace launchscope {
namespace {

std::vector<Dim3> makeGeometricSeries(uint64_t first, uint64_t last, uint64_t factor) {
    std::vector<Dim3> values;
    for (uint64_t value = first; value <= last; value *= factor) values.push_back({value});
    return values;
}

Dim3 computeCoveringGrid(const Launch& launch, const Dim3& block) {
    if (launch.grid.rank() > 1)
        return {divideRoundingUp(launch.n.x, block.x), divideRoundingUp(launch.n.y, block.y)};
    return {divideRoundingUp(launch.segmentSize,
                             std::max<uint64_t>(1, launch.elementsPerThread * block.volume()))};
}

/// Returns at most seven grid sizes, up to `maxValue` rounded up to a power of two.
std::vector<Dim3> listGridsUpTo(uint64_t maxValue) {
    maxValue = std::max<uint64_t>(std::bit_ceil(maxValue), 8);
    return makeGeometricSeries(std::max<uint64_t>(1, maxValue >> 12), maxValue, maxValue > 64 ? 4 : 2);
}

std::vector<Dim3> getDefaultSizes(const Launch& launch) {
    if (launch.n.rank() > 1) {
        std::vector<Dim3> squares = makeGeometricSeries(16, 2048, 2);
        for (Dim3& square : squares) square.y = square.x;
        return squares;
    }
    // With a fixed segment size, the segment count grows with N, and each segment costs several driver calls.
    const uint64_t maxValue = launch.segments > launch.streams ? launch.segmentSize * 1024 : UINT64_MAX;
    return makeGeometricSeries(64, std::min(maxValue, uint64_t{1} << 24), 4);
}

std::vector<Dim3> listGridsAround(const Dim3& grid) {
    std::vector<Dim3> grids;
    for (const uint64_t quarters : {1, 2, 4, 8, 16, 32})
        grids.push_back({std::max<uint64_t>(1, grid.x * quarters / 4), grid.y, grid.z});
    return grids;
}

}  // namespace

bool usesGridStrideLoop(const LaunchResult& base) {
    return base.kernel.builtins.contains("gridDim.x") && base.launch.grid.rank() == 1;
}

std::vector<Dim3> getDefaultSweepValues(SweepAxis axis, const LaunchResult& base) {
    const Launch& launch = base.launch;
    switch (axis) {
        case SweepAxis::N: return getDefaultSizes(launch);
        case SweepAxis::Streams: return makeGeometricSeries(1, 32, 2);
        case SweepAxis::Work: return makeGeometricSeries(1, 4096, 4);
        case SweepAxis::Grid: {
            const Dim3 covering =
                computeCoveringGrid(launch, launch.block.volume() != 0 ? launch.block : Dim3{});
            return usesGridStrideLoop(base) ? listGridsUpTo(covering.x) : listGridsAround(covering);
        }
        default: break;
    }
    if (launch.block.rank() > 1) return {{8, 4}, {8, 8}, {16, 8}, {16, 16}, {32, 16}, {32, 32}};
    if (axis == SweepAxis::Block) return {{16}, {32}, {64}, {128}, {192}, {256}, {384}, {512}, {768}, {1024}};
    // Combining the largest block with the grid of a much smaller one only adds idle threads.
    return makeGeometricSeries(axis == SweepAxis::BlockByGrid && !usesGridStrideLoop(base) ? 128 : 32, 1024,
                               2);
}

std::vector<Dim3> getDefaultSweepGrids(const std::vector<Dim3>& blocks, const LaunchResult& base) {
    if (usesGridStrideLoop(base)) return listGridsUpTo(computeCoveringGrid(base.launch, {256}).x);
    std::vector<Dim3> grids;
    for (const Dim3& block : blocks) {
        if (block.volume() != 0) grids.push_back(computeCoveringGrid(base.launch, block));
    }
    return grids;
}

}  // namespace launchscope
