#pragma once

// Data layouts shared by host and device code. NVRTC compiles this too, and has no standard headers.
//
// Every record starts zeroed, so a minimum is stored as the maximum of its bitwise complement, in the fields
// named `inverted...`.

namespace launchscope::cuda {

using U32 = unsigned;
using U64 = unsigned long long;
using Address = U64;

constexpr U32 kLanes = 32;

/// The shadow memory is one array of units, in which each layer of each buffer occupies whole tiles. One warp
/// compacts one tile.
constexpr U32 kTileUnits = 4096;

/// An AccessSummary for all 32 units of an aligned granule. The thread IDs of unit k are those stored here
/// plus k.
struct alignas(16) Granule {
    U64 invertedLowest;
    U32 highest;
    U32 count;
};

/// Most warps access a whole granule in lane order, and are recorded in `granules`. All other accesses are
/// recorded in the per-unit arrays.
struct Shadow {
    Address granules;
    Address scattered;  ///< One byte per granule, set if any of its units has a per-unit record.
    Address invertedLowest;
    Address highest;
    Address count;
};

/// The start of a run, which extends to the next head or to the end of the tile.
struct RunHead {
    U64 lowest;
    U64 lowestStep;
    U32 highest;
    U32 highestStep;
    U32 count;
    U32 unit;  ///< Within the tile.
};

struct Compaction {
    Shadow shadow;
    Address tileHeads;  ///< countRuns writes each tile's head count here; emitRuns reads its offset.
    Address heads;
    U32 tiles;
};

constexpr U32 kAccessKindCount = 3;
constexpr U32 kWidthCount = 6;  ///< Accesses are 2^0 to 2^5 bytes wide.
constexpr U32 kNoTile = ~0U;
constexpr U32 kMaxRegions = 320;
constexpr long long kMarginElements = 2048;

/// A buffer or a variable that the kernel may access.
struct Region {
    U64 offsets[kWidthCount];  ///< The number of in-bounds byte offsets, by log2 of the access width.
    U64 translation;           ///< Added to the address that the kernel sees, to give the real one.
    U32 elementShift;
    U32 outsideTile;  ///< The margin's first tile. kNoTile for a variable, which is not traced.
    U32 firstTile[kAccessKindCount]
                 [kWidthCount];  ///< Each layer's first tile, by kind and log2 of the width.
};

/// Returned for an invalid access. No real address has its sign bit set.
constexpr Address kInvalidAddress = ~Address{0};

/// The unit shift of a variable, whose accesses are checked but not recorded.
constexpr U32 kUntraced = 63;

/// Offsets have their sign bit flipped, so that they order as unsigned numbers.
struct FaultRecord {
    U64 count;
    U64 invertedLowestOffset;
    U64 highestOffset;
    U64 invertedThread;
};

/// CUDA's printf takes at most 32 arguments.
constexpr U32 kPrintArgumentWords = 64;
constexpr U32 kPrintCapacity = 1U << 17;

struct PrintRecord {
    U64 key;  ///< The thread ID in the high half, and its call index in the low half.
    Address format;
    U32 arguments[kPrintArgumentWords];
};

struct Status {
    U32 stop;  ///< Set by the host to cancel, and by the kernel at the loop limit, a trap or the deadline.
    U32 missedDeadline;
    U64 startNs;
    U32 invertedFirstIdleWord;
    U32 endIdleWord;
    U64 printCalls;
    U64 printRecords;  ///< Exceeds kPrintCapacity if records were dropped.
};

struct Control {
    Shadow shadow;
    Address status;
    Address faults;
    Address idle;  ///< A bitmap with one bit per thread.
    Address prints;
    U64 lastPrintKey;  ///< Calls with a higher key are only counted.
    U32 printsPerThread;
    U32 pollAtEntry;
    U64 loopBudget;
    U64 deadlineNs;
    Region regions[kMaxRegions];
};

/// Times are the global timer's, in nanoseconds.
struct BlockRecord {
    U64 start;
    U64 end;
    U64 multiprocessor;
};

/// Parameters of the kernel that blocks a stream until the host sets `*open`, or for `timeoutNs`.
struct Gate {
    Address open;
    U64 timeoutNs;
};

}  // namespace launchscope::cuda
