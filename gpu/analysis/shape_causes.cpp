#include <algorithm>

#include "analysis/cause_rule.h"
#include "data/launch_format.h"
#include "support/format.h"

namespace launchscope {
namespace {

Dim3 computeGrid2d(uint64_t width, uint64_t height, const Dim3& block) {
    return {divideRoundingUp(width, block.x), divideRoundingUp(height, block.y)};
}

bool isMatrixOfN(const LaunchResult& result, const TracedBuffer* buffer) {
    return buffer != nullptr && readsY(result) && result.launch.n.y > 1 &&
           buffer->values.size() == result.launch.elements();
}

}  // namespace

std::optional<Cause> diagnose1dLaunchOf2dKernel(const LaunchResult& result, const Finding& /*finding*/) {
    const Launch& launch = result.launch;
    if (!readsY(result) || launch.n.y == 1 || launch.block.y != 1 || launch.grid.y != 1) return std::nullopt;
    Request fixed = replaceGrid(result.request, std::nullopt);
    fixed.block = Dim3{16, 16};
    return Cause{"the kernel is 2D but the launch is 1D, so y is 0 in every thread",
                 formatText("Launch in 2D: a grid of {} with blocks of 16x16.",
                            formatSize(computeGrid2d(launch.n.x, launch.n.y, *fixed.block))),
                 fixed};
}

std::optional<Cause> diagnoseSwappedAxes(const LaunchResult& result, const Finding& finding) {
    const Launch& launch = result.launch;
    const TracedBuffer* buffer = findBuffer(result, finding);
    if (!isMatrixOfN(result, buffer) || launch.n.x == launch.n.y) return std::nullopt;
    const Dim3 correctGrid = computeGrid2d(launch.n.x, launch.n.y, launch.block);
    const Dim3 transposedGrid = computeGrid2d(launch.n.y, launch.n.x, launch.block);
    // A transposition takes the row from x in one buffer only.
    const auto rowFromX = [&](const TracedBuffer& candidate) {
        const std::optional<OwnerKey> second =
            isMatrixOfN(result, &candidate) ? candidate.accesses.cell(1).owner() : std::nullopt;
        const ThreadCoordinates coordinates = launch.locateThread(second ? getOwnerThread(*second) : 0);
        return coordinates.threadIdx.x + coordinates.blockIdx.x == 0;
    };
    if (buffer->accesses.cell(1).owner() && std::ranges::all_of(result.trace->buffers, rowFromX)) {
        if (launch.grid == transposedGrid && transposedGrid != correctGrid) return std::nullopt;
        Cause cause{
            "x and y are swapped, as the kernel takes the row from x while the launch uses x for the width",
            "Take the column from x and the row from y."};
        if (finding.kind == FindingKind::Unwritten && transposedGrid != correctGrid) {
            cause.fix = formatText("Take the column from x and the row from y, or launch a grid of {}.",
                                   formatSize(transposedGrid));
            cause.fixedRequest = replaceGrid(result.request, transposedGrid);
        }
        return cause;
    }
    if (launch.grid != correctGrid &&
        (launch.grid == transposedGrid || launch.grid == Dim3{correctGrid.y, correctGrid.x})) {
        return Cause{"the grid's x and y are swapped",
                     formatText("Use x for the width: launch a grid of {}.", formatSize(correctGrid)),
                     replaceGrid(result.request, std::nullopt)};
    }
    // If the bounds are swapped, the writes along the longer side stop at the length of the shorter side.
    const uint64_t firstUnwritten = launch.n.x > launch.n.y ? launch.n.y : launch.n.x * launch.n.x;
    if (finding.kind != FindingKind::Unwritten || finding.first != static_cast<int64_t>(firstUnwritten) ||
        diagnoseUndersizedGrid2d(result, finding))
        return std::nullopt;
    return Cause{"x and y are swapped in the bounds check",
                 "Compare x with the width and y with the height."};
}

std::optional<Cause> diagnoseUndersizedGrid2d(const LaunchResult& result, const Finding& finding) {
    const Launch& launch = result.launch;
    const Dim3 covered{launch.grid.x * launch.block.x, launch.grid.y * launch.block.y};
    const uint64_t reached = std::min(covered.x, launch.n.x) * std::min(covered.y, launch.n.y);
    if (!isMatrixOfN(result, findBuffer(result, finding)) || finding.count != launch.elements() - reached)
        return std::nullopt;
    return Cause{
        formatText("{} blocks of {} cover {} of {}", formatSize(launch.grid), formatSize(launch.block),
                   formatSize(covered), formatSize(launch.n)),
        formatText("Round the grid up: {}.", formatSize(computeGrid2d(launch.n.x, launch.n.y, launch.block))),
        replaceGrid(result.request, std::nullopt)};
}

std::optional<Cause> diagnoseGridSizedInBytes(const LaunchResult& result, const Finding& finding) {
    const Launch& launch = result.launch;
    const TracedBuffer* buffer = findBuffer(result, finding);
    if (buffer == nullptr || readsY(result) || !readsBuiltIn(result, "blockIdx.x") ||
        buffer->values.size() != launch.elements())
        return std::nullopt;
    const uint64_t bytes = buffer->values.array->bytes();
    const uint64_t neededBlockCount = divideRoundingUp(launch.elements(), launch.block.x);
    const uint64_t blocksForBytes = bytes / launch.block.x;
    if (launch.grid.x < 2 * neededBlockCount + 1 ||
        (launch.grid.x != blocksForBytes && launch.grid.x != blocksForBytes + 1))
        return std::nullopt;
    return Cause{
        formatText(
            "the grid size is computed from the number of bytes, {}, and not from the number of elements, {}",
            formatGroupedInteger(bytes), formatGroupedInteger(launch.elements())),
        formatText("Divide N, not its size in bytes, by the threads per block: {}.",
                   formatCount(neededBlockCount, "block")),
        replaceGrid(result.request, std::nullopt)};
}

}  // namespace launchscope
