// Run-length encodes the shadow memory, with one warp per tile. countRuns counts the runs, and emitRuns
// writes them and clears the shadow.

#include "cuda/device/common.h"

using namespace launchscope::cuda;

namespace {

constexpr U64 kNextThread = 1ULL << 32;

__device__ RunHead shuffleHead(const RunHead& head, U32 lane) {
    return {__shfl_sync(kAllLanes, head.lowest, lane),  __shfl_sync(kAllLanes, head.lowestStep, lane),
            __shfl_sync(kAllLanes, head.highest, lane), __shfl_sync(kAllLanes, head.highestStep, lane),
            __shfl_sync(kAllLanes, head.count, lane),   0};
}

__device__ RunHead advanceHead(RunHead head, U32 units) {
    head.lowest += units * head.lowestStep;
    head.highest += units * head.highestStep;
    return head;
}

template <bool kEmit>
class TileWalker {
public:
    __device__ TileWalker(const Compaction& compaction, U32 tile)
        : shadow_(compaction.shadow),
          firstUnit_(U64{tile} * kTileUnits),
          heads_(kEmit ? toPointer<RunHead>(compaction.heads) + toPointer<U32>(compaction.tileHeads)[tile]
                       : nullptr) {}

    __device__ U32 walk() {
        for (U32 unit = 0; unit < kTileUnits; unit += kLanes * kLanes) walkGranules(unit);
        return headCount_;
    }

private:
    /// Processes 32 granules, one per lane.
    __device__ void walkGranules(U32 firstUnit) {
        const U32 unit = firstUnit + getLaneIndex() * kLanes;
        Granule* granule = toPointer<Granule>(shadow_.granules) + (firstUnit_ + unit) / kLanes;
        unsigned char* flag = toPointer<unsigned char>(shadow_.scattered) + (firstUnit_ + unit) / kLanes;
        const Granule record = *granule;
        const U32 scattered = __ballot_sync(kAllLanes, *flag != 0);
        if (kEmit && record.count != 0) *granule = {};
        if (kEmit && scattered != 0) *flag = 0;

        const U32 step = record.count != 0 ? 1 : 0;
        const RunHead granuleHead{
            ~record.invertedLowest, step * kNextThread, record.highest, step, record.count, unit};
        if (scattered == 0) return addGranules(granuleHead, kLanes);
        for (U32 i = 0; i < kLanes;) {
            const U32 regularCount = scattered >> i == 0 ? kLanes - i : __ffs(scattered >> i) - 1;
            RunHead laneHead = shuffleHead(granuleHead, regularCount == 0 ? i : i + getLaneIndex());
            if (regularCount == 0) {
                laneHead = advanceHead(laneHead, getLaneIndex());
                laneHead.unit = firstUnit + i++ * kLanes + getLaneIndex();
                mergeOwnRecord(laneHead);
                addUnit(laneHead);
            } else {
                laneHead.unit = unit + i * kLanes;
                addGranules(laneHead, regularCount);
                i += regularCount;
            }
        }
    }

    /// Adds one granule from each of the first `lanes` lanes.
    __device__ void addGranules(const RunHead& laneHead, U32 lanes) {
        addHead(laneHead, exchangePrevious(advanceHead(laneHead, kLanes - 1), lanes), lanes);
    }

    __device__ void mergeOwnRecord(RunHead& head) const {
        U64& invertedLowest = toPointer<U64>(shadow_.invertedLowest)[firstUnit_ + head.unit];
        U32& highest = toPointer<U32>(shadow_.highest)[firstUnit_ + head.unit];
        U32& count = toPointer<U32>(shadow_.count)[firstUnit_ + head.unit];
        head.lowest = min(head.lowest, ~invertedLowest);
        head.highest = max(head.highest, highest);
        head.count += count;
        if (kEmit) {
            invertedLowest = 0;
            highest = 0;
            count = 0;
        }
    }

    /// A unit's steps are its differences from the previous unit, so a run continues while they stay
    /// constant.
    __device__ void addUnit(RunHead laneHead) {
        const RunHead neighbour = shuffleHead(laneHead, getLaneIndex() - 1);
        const RunHead previous = getLaneIndex() == 0 ? last_ : neighbour;
        laneHead.lowestStep = laneHead.lowest - previous.lowest;
        laneHead.highestStep = laneHead.highest - previous.highest;
        addHead(laneHead, exchangePrevious(laneHead, kLanes), kLanes);
    }

    /// Given each lane's last unit, returns the unit before its first.
    __device__ RunHead exchangePrevious(const RunHead& laneLast, U32 lanes) {
        // Lane 0 saves the last lane's unit for the next call.
        const RunHead neighbour = shuffleHead(laneLast, (getLaneIndex() == 0 ? lanes : getLaneIndex()) - 1);
        const RunHead previous = getLaneIndex() == 0 ? last_ : neighbour;
        last_ = neighbour;
        return previous;
    }

    __device__ void addHead(const RunHead& laneHead, const RunHead& previous, U32 lanes) {
        const RunHead next = advanceHead(previous, 1);
        const bool continues = laneHead.unit != 0 && laneHead.count == next.count &&
                               laneHead.lowest == next.lowest && laneHead.highest == next.highest &&
                               laneHead.lowestStep == next.lowestStep &&
                               laneHead.highestStep == next.highestStep;
        const bool starts = !continues && getLaneIndex() < lanes;
        const U32 startingLanes = __ballot_sync(kAllLanes, starts);
        if (kEmit && starts)
            heads_[headCount_ + __popc(startingLanes & ((1U << getLaneIndex()) - 1))] = laneHead;
        headCount_ += __popc(startingLanes);
    }

    const Shadow& shadow_;
    U64 firstUnit_;
    RunHead* heads_;
    U32 headCount_ = 0;
    RunHead last_{};  ///< In lane 0: the last unit seen, with the steps of its run.
};

__device__ U32 getTileIndex() {
    return blockIdx.x * (blockDim.x / kLanes) + threadIdx.x / kLanes;
}

}  // namespace

extern "C" __global__ void countRuns(Compaction compaction) {
    if (getTileIndex() >= compaction.tiles) return;
    const U32 heads = TileWalker<false>(compaction, getTileIndex()).walk();
    if (getLaneIndex() == 0) toPointer<U32>(compaction.tileHeads)[getTileIndex()] = heads;
}

extern "C" __global__ void emitRuns(Compaction compaction) {
    if (getTileIndex() < compaction.tiles) TileWalker<true>(compaction, getTileIndex()).walk();
}
