#pragma once

#include <cstdint>

#include "data/dim3.h"
#include "data/request.h"

namespace launchscope {

/// Numbers every thread of a run in the order (segment, linear block, linear thread).
using ThreadId = uint32_t;

/// Half-open, and so wider than a ThreadId.
struct ThreadRange {
    uint64_t begin = 0;
    uint64_t end = 0;

    bool contains(uint64_t thread) const { return thread >= begin && thread < end; }
    bool operator==(const ThreadRange&) const = default;
};

/// One kernel launch, over a slice of the buffers.
struct Segment {
    uint32_t index = 0;
    uint32_t stream = 0;
    uint64_t firstElement = 0;
    uint64_t length = 0;
    Dim3 grid;
    Dim3 block;
    uint64_t firstBlock = 0;  ///< Blocks, like threads, are numbered through all segments.
    ThreadRange threads;
};

/// A thread in CUDA's terms.
struct ThreadCoordinates {
    Segment segment;
    uint64_t block = 0;  ///< Linear index over all segments.
    Dim3 blockIdx;
    Dim3 threadIdx;
    uint32_t thread = 0;  ///< Linear, within the block.
    uint32_t warp = 0;    ///< Within the block.
    uint32_t lane = 0;
};

/// A request with every default filled in.
struct Launch {
    Dim3 n;
    Dim3 grid;  ///< Of every segment but the last.
    Dim3 block;
    Dim3 lastGrid;  ///< Smaller than `grid` if it is automatic and the last segment is short.
    Dim3 lastBlock;
    uint32_t streams = 1;
    uint64_t segmentSize = 1;
    uint32_t segments = 1;
    uint64_t sharedBytes = 0;  ///< Dynamic shared memory.
    HostMemory memory = HostMemory::Pageable;
    IssueOrder order = IssueOrder::Depth;
    uint32_t work = 0;
    uint32_t elementsPerThread = 1;  ///< Used to compute an automatic grid.

    uint64_t elements() const { return n.volume(); }
    uint64_t blocks() const;
    uint64_t threads() const;

    /// A single segment uses blocking copies on the default stream, as a first CUDA program does.
    bool blocking() const { return segments == 1; }

    Segment segment(uint32_t index) const;
    Segment findSegmentOfBlock(uint64_t blockNumber) const;
    ThreadRange getBlockThreads(uint64_t blockNumber) const;

    /// Requires a valid launch, in which no size is zero.
    ThreadCoordinates locateThread(ThreadId thread) const;

    bool operator==(const Launch&) const = default;
};

}  // namespace launchscope
