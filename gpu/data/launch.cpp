#include "data/launch.h"

#include <algorithm>

#include "data/run_limits.h"

namespace launchscope {
namespace {

uint64_t sumOverSegments(uint32_t segments, uint64_t each, uint64_t last) {
    const uint64_t before = multiplySaturating(segments - 1, each);
    return before + std::min(last, std::numeric_limits<uint64_t>::max() - before);
}

}  // namespace

uint64_t Launch::blocks() const {
    return sumOverSegments(segments, grid.volume(), lastGrid.volume());
}

uint64_t Launch::threads() const {
    return sumOverSegments(segments, multiplySaturating(grid.volume(), block.volume()),
                           multiplySaturating(lastGrid.volume(), lastBlock.volume()));
}

Segment Launch::segment(uint32_t index) const {
    const bool last = index + 1 == segments;
    Segment part{.index = index,
                 .stream = index % streams,
                 .firstElement = index * segmentSize,
                 .length = std::min(segmentSize, elements() - index * segmentSize),
                 .grid = last ? lastGrid : grid,
                 .block = last ? lastBlock : block,
                 .firstBlock = index * grid.volume()};
    part.threads.begin = part.firstBlock * block.volume();
    part.threads.end = part.threads.begin + part.grid.volume() * part.block.volume();
    return part;
}

Segment Launch::findSegmentOfBlock(uint64_t blockNumber) const {
    return segment(std::min<uint64_t>(blockNumber / grid.volume(), segments - 1));
}

ThreadRange Launch::getBlockThreads(uint64_t blockNumber) const {
    const Segment part = findSegmentOfBlock(blockNumber);
    const uint64_t begin = part.threads.begin + (blockNumber - part.firstBlock) * part.block.volume();
    return {begin, begin + part.block.volume()};
}

ThreadCoordinates Launch::locateThread(ThreadId thread) const {
    const Segment part = findSegmentOfBlock(thread / block.volume());
    const uint64_t inSegment = thread - part.threads.begin;
    const uint64_t linearBlock = inSegment / part.block.volume();
    const auto inBlock = static_cast<uint32_t>(inSegment % part.block.volume());
    return {.segment = part,
            .block = part.firstBlock + linearBlock,
            .blockIdx = part.grid.toCoordinates(linearBlock),
            .threadIdx = part.block.toCoordinates(inBlock),
            .thread = inBlock,
            .warp = inBlock / kWarpSize,
            .lane = inBlock % kWarpSize};
}

}  // namespace launchscope
