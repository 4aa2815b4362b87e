// The functions that a traced kernel calls. Their PTX is spliced into the kernel's module.

#include "cuda/device/common.h"

using namespace launchscope::cuda;

extern "C" {
__constant__ Control lsControl;
}

namespace {

__device__ __forceinline__ Status* getStatus() {
    return toPointer<Status>(lsControl.status);
}

/// Records `count` accesses to `unit`. `key` is their lowest owner key, and `last` their highest thread.
__device__ __forceinline__ void recordUnit(U64 unit, U64 key, U32 last, U32 count) {
    const Shadow& shadow = lsControl.shadow;
    U64* invertedLowest = toPointer<U64>(shadow.invertedLowest) + unit;
    U32* highest = toPointer<U32>(shadow.highest) + unit;
    atomicAdd(toPointer<U32>(shadow.count) + unit, count);
    // After the first loop iteration the unit has usually been accessed before, and a cached read is far
    // cheaper than an atomic. A stale value only costs a redundant atomic.
    const bool readsFirst = static_cast<U32>(key) != 0;
    const U64 cachedLowest = readsFirst ? *invertedLowest : 0;
    const U32 cachedHighest = readsFirst ? *highest : 0;
    if (cachedLowest == 0) toPointer<unsigned char>(shadow.scattered)[unit / kLanes] = 1;
    if (cachedLowest < ~key) atomicMax(invertedLowest, ~key);
    if (cachedHighest < last) atomicMax(highest, last);
}

/// Lanes that made the same accesses. Atomics on one address are serialized, so one lane records for the
/// whole group.
struct LaneGroup {
    __device__ LaneGroup(U32 active, U32 matchingLanes, U64 ownKey)
        : key(__shfl_sync(active, ownKey, __ffs(matchingLanes) - 1)),
          last(__shfl_sync(active, static_cast<U32>(ownKey >> 32), kLanes - 1 - __clz(matchingLanes))),
          count(__popc(matchingLanes)),
          rank(__popc(matchingLanes & ((1U << getLaneIndex()) - 1))) {}

    U64 key;  ///< The group's lowest key.
    U32 last;
    U32 count;
    U32 rank;
};

__device__ __noinline__ void recordScattered(U64 unit, U64 key) {
    const U32 active = __activemask();
    // The cost of __match_any_sync grows with the number of distinct values. If any lanes share a unit, the
    // first lane nearly always does, so test only that lane.
    const U32 lanesMatchingFirst =
        __ballot_sync(active, U32(unit) == __shfl_sync(active, U32(unit), __ffs(active) - 1));
    if (__popc(lanesMatchingFirst) == 1) return recordUnit(unit, key, key >> 32, 1);
    const LaneGroup group(active, __match_any_sync(active, unit), key);
    if (group.rank == 0) recordUnit(unit, group.key, group.last, group.count);
}

/// Returns whether all lanes are active, access one granule in lane order and pass the same `other`.
__device__ __forceinline__ bool isFullGranuleAccess(U32 granule, U32 index, U32 other) {
    if (__activemask() != kAllLanes) return false;
    const U32 differences = (index ^ getLaneIndex()) % kLanes |
                            (granule ^ __shfl_sync(kAllLanes, granule, 0)) |
                            (other ^ __shfl_sync(kAllLanes, other, 0));
    return __all_sync(kAllLanes, differences == 0);
}

/// `key` is the first lane's.
__device__ __forceinline__ void recordGranule(U32 granule, U64 key) {
    Granule* record = toPointer<Granule>(lsControl.shadow.granules) + granule;
    atomicMax(&record->invertedLowest, ~key);
    atomicMax(&record->highest, static_cast<U32>(key >> 32));
    atomicAdd(&record->count, 1U);
}

__device__ __forceinline__ U32 getGranuleIndex(U32 firstTile, U32 index) {
    return firstTile * (kTileUnits / kLanes) + index / kLanes;
}

/// Runs for every access and is bound by instruction count, so it uses 32-bit arithmetic.
__device__ __forceinline__ void recordAccess(U32 firstTile, U32 index, U64 key) {
    const U32 granule = getGranuleIndex(firstTile, index);
    if (!isFullGranuleAccess(granule, index, key)) {
        recordScattered(U64{firstTile} * kTileUnits + index, key);
    } else if (getLaneIndex() == 0) {
        recordGranule(granule, key);
    }
}

__device__ __forceinline__ void countFault(U32 record, U32 thread, U64 offset) {
    FaultRecord* fault = toPointer<FaultRecord>(lsControl.faults) + record;
    const U64 ordered = offset ^ 1ULL << 63;
    atomicAdd(&fault->count, 1ULL);
    // Read first: millions of threads may fault, and atomics on one address are serialized.
    if (fault->invertedLowestOffset < ~ordered) atomicMax(&fault->invertedLowestOffset, ~ordered);
    if (fault->highestOffset < ordered) atomicMax(&fault->highestOffset, ordered);
    if (fault->invertedThread < ~U64{thread}) atomicMax(&fault->invertedThread, ~U64{thread});
}

}  // namespace

/// Fault record `record` counts out-of-bounds accesses, and `record + 1` misaligned ones.
extern "C" __device__ __noinline__ void lsRecordInvalidAccess(U64 offset, U32 misaligned, U32 regionIndex,
                                                              U32 record, U64 key) {
    countFault(record + misaligned, key >> 32, offset);
    const Region& region = lsControl.regions[regionIndex];
    if (misaligned != 0 || region.outsideTile == kNoTile) return;
    const long long index = static_cast<long long>(offset) >> region.elementShift;
    const long long marginOffset =
        index < 0 ? index : index - static_cast<long long>(region.offsets[0] >> region.elementShift);
    // A wide access that straddles the end begins in bounds, so it has no element in the margin.
    if ((index >= 0 && marginOffset < 0) || marginOffset < -kMarginElements ||
        marginOffset >= kMarginElements)
        return;
    recordUnit(U64{region.outsideTile} * kTileUnits + kMarginElements + marginOffset, key, key >> 32, 1);
}

/// Checks and records one access. Returns its real address, or kInvalidAddress.
extern "C" __device__ Address lsAccess(Address address, U64 offset, U32 regionIndex, U32 record, U32 kind,
                                       U32 widthShift, U32 unitShift, U64 key) {
    const Region& region = lsControl.regions[regionIndex];
    const bool misaligned = (static_cast<U32>(address) & ((1U << widthShift) - 1)) != 0;
    if (misaligned || offset >= region.offsets[widthShift]) {
        lsRecordInvalidAccess(offset, misaligned ? 1 : 0, regionIndex, record, key);
        return kInvalidAddress;
    }
    if (unitShift != kUntraced) recordAccess(region.firstTile[kind][widthShift], offset >> unitShift, key);
    return address + region.translation;
}

/// Records the last `length` accesses of a loop, which advanced by `stride` units up to `last`. `key` is that
/// of the access after them.
extern "C" __device__ __noinline__ void lsRecordBatch(U32 regionIndex, U32 kind, U32 widthShift, U32 last,
                                                      int stride, U32 length, U64 key) {
    if (length == 0) return;
    const U32 firstTile = lsControl.regions[regionIndex].firstTile[kind][widthShift];
    if (length == 1) stride = 0;
    const U32 first = last - (length - 1) * stride;
    const U32 granule = getGranuleIndex(firstTile, first);
    key -= length;
    const auto isUniform = [](U32 value) {
        return __all_sync(kAllLanes, value == __shfl_sync(kAllLanes, value, 0));
    };
    if (isFullGranuleAccess(granule, first, key) && isUniform(stride) && isUniform(length) &&
        stride % int{kLanes} == 0) {
        key = __shfl_sync(kAllLanes, key, 0);
#pragma unroll 1
        for (U32 i = getLaneIndex(); i < length; i += kLanes)
            recordGranule(granule + i * (stride / int{kLanes}), key + i);
        return;
    }
    const U32 active = __activemask();
    const U64 unit = U64{firstTile} * kTileUnits + first;
    const U64 shape = U64{length} << 32 | static_cast<U32>(stride);
    const LaneGroup group(active, __match_any_sync(active, unit) & __match_any_sync(active, shape), key);
#pragma unroll 1
    for (U32 i = group.rank; i < length; i += group.count)
        recordUnit(unit + static_cast<long long>(i) * stride, group.key + i, group.last, group.count);
}

/// Records an exceeded loop limit, a trap or a failed assert. The caller then exits, and all other threads
/// exit at their next poll.
extern "C" __device__ __noinline__ void lsHalt(U32 record, U32 thread, Address condition) {
    countFault(record, thread, condition);
    atomicExch(&getStatus()->stop, 1U);
}

/// Returns nonzero if the thread must exit. Fault record `record` counts threads that exceed the loop limit.
extern "C" __device__ __noinline__ U32 lsPoll(U64 loops, U32 record, U32 thread) {
    volatile Status* state = getStatus();
    if (state->stop != 0) return 1;
    if (loops > lsControl.loopBudget) {
        lsHalt(record, thread, 0);
        return 1;
    }
    const U64 now = readGlobalTimerNs();
    const U64 start = state->startNs;
    if (start == 0) atomicCAS(&getStatus()->startNs, 0ULL, now);
    if (start == 0 || now < start + lsControl.deadlineNs) return 0;
    state->missedDeadline = 1;
    state->stop = 1;
    return 1;
}

extern "C" __device__ U32 lsThreadId(U32 firstThread) {
    return firstThread + getLinearBlockIndex() * (blockDim.x * blockDim.y * blockDim.z) +
           getLinearThreadIndex();
}

extern "C" __device__ U32 lsEnter(U32 thread) {
    return lsControl.pollAtEntry != 0 ? lsPoll(0, 0, thread) : 0;
}

extern "C" __device__ __noinline__ void lsIdle(U32 thread) {
    const U32 lanes = __activemask();
    if (getLaneIndex() != __ffs(lanes) - 1) return;
    const U32 first = thread - getLaneIndex();
    const U32 word = first / 32;
    const U64 bits = U64{lanes} << first % 32;
    const U32 end = word + (bits >> 32 != 0 ? 2 : 1);
    for (U32 i = word; i < end; ++i)
        atomicOr(toPointer<U32>(lsControl.idle) + i, static_cast<U32>(bits >> 32 * (i - word)));
    if (getStatus()->invertedFirstIdleWord < ~word) atomicMax(&getStatus()->invertedFirstIdleWord, ~word);
    if (getStatus()->endIdleWord < end) atomicMax(&getStatus()->endIdleWord, end);
}

/// Records a printf call. Up to `bytes` bytes may be read at the generic address `arguments`.
extern "C" __device__ __noinline__ void lsPrint(U64 key, Address format, const U32* arguments, U32 bytes) {
    atomicAdd(&getStatus()->printCalls, 1ULL);
    if (key > lsControl.lastPrintKey || static_cast<U32>(key) >= lsControl.printsPerThread) return;
    const U64 index = atomicAdd(&getStatus()->printRecords, 1ULL);
    if (index >= kPrintCapacity) return;
    PrintRecord* record = toPointer<PrintRecord>(lsControl.prints) + index;
    record->key = key;
    record->format = format;
#pragma unroll 1
    for (U32 i = 0; i < kPrintArgumentWords; ++i)
        record->arguments[i] = 4 * i + 4 <= bytes ? arguments[i] : 0;
}
