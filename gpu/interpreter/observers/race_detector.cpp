#include "interpreter/observers/race_detector.h"

#include <algorithm>

#include "data/address_map.h"
#include "interpreter/state/access.h"
#include "support/vectorized.h"

namespace launchscope::interpreter {
namespace {

constexpr uint32_t kSiteBits = 19;
constexpr uint32_t kMaxThreadsPerBlock = 1024;
constexpr uint64_t kTick = uint64_t{kMaxThreadsPerBlock} << kSiteBits;

/// 48 MiB per core. Further memory that a block accesses between two barriers is not checked.
constexpr size_t kMaxPageCount = 1 << 14;

/// Half a megabyte for each region and core.
constexpr size_t kMaxDeferredReads = 2048;

uint32_t getEpochThread(uint64_t epoch) {
    return epoch % kTick >> kSiteBits;
}

uint32_t getEpochSite(uint64_t epoch) {
    return epoch & makeLowLaneMask(kSiteBits);
}

uint32_t getEpochWarp(uint64_t epoch) {
    return getEpochThread(epoch) / kWarpSize;
}

}  // namespace

RaceDetector::RaceDetector(const ptx::Kernel& kernel, const Memory& memory, FaultLog& faults)
    : kernel_(kernel), memory_(memory), faults_(faults), deferredReads_(memory.getRegions().size()) {
    for (const Region& region : memory.getRegions()) {
        shared_.emplace_back(region.space == MemorySpace::Shared ? region.bytes >> region.granuleShift : 0);
    }
}

void RaceDetector::onBlockBegin(uint64_t /*blockIndex*/, ThreadId firstThread) {
    firstThread_ = firstThread;
    lowestRacingPairs_.assign(shared_.size(), ~0U);
    for (DeferredReads& deferred : deferredReads_) deferred.initialisedGranuleCount = 0;
    blockStart_ = lastBarrier_ = now_ += kTick;
}

void RaceDetector::onBlockBarrier() {
    for (const AccessEvent& read : uninitializedReads_) {
        if (shared_[read.region][read.granuleIndex].lastRace < lastBarrier_)
            reportFault(FindingKind::UninitializedRead, read, 0);
    }
    uninitializedReads_.clear();
    for (DeferredReads& deferred : deferredReads_) deferred.reads.clear();
    if (!pagesByKey_.empty()) pagesByKey_ = decltype(pagesByKey_){};
    lastPage_ = {};
    lastBarrier_ = now_ += kTick;
}

void RaceDetector::onWarpBarrier(uint32_t warp, Mask members) {
    for (uint32_t region = 0; region < deferredReads_.size(); ++region) checkDeferredReads(region);
    now_ += kTick;
    if (members == kAllLanes) {
        wholeWarpBarrier_[warp] = now_;
        return;
    }
    laneVectorClocks_.resize(kMaxThreadsPerBlock);
    Lanes<AccessEpoch> mergedClock{};
    forEachLane(members, [&](uint32_t member) {
        const Lanes<AccessEpoch>& clock = laneVectorClocks_[warp * kWarpSize + member];
        for (uint32_t lane = 0; lane < kWarpSize; ++lane)
            mergedClock[lane] = std::max(mergedClock[lane], clock[lane]);
        mergedClock[member] = now_;
    });
    forEachLane(members,
                [&](uint32_t member) { laneVectorClocks_[warp * kWarpSize + member] = mergedClock; });
}

inline bool RaceDetector::isConcurrent(AccessEpoch earlier, AccessEpoch later) const {
    if (earlier < lastBarrier_ || getEpochThread(earlier) == getEpochThread(later)) return false;
    if (getEpochWarp(earlier) != getEpochWarp(later)) return true;
    return earlier >= wholeWarpBarrier_[getEpochWarp(later)] &&
           (laneVectorClocks_.empty() ||
            earlier >= laneVectorClocks_[getEpochThread(later)][getEpochThread(earlier) % kWarpSize]);
}

inline void RaceDetector::addConcurrentAccess(ConcurrentAccesses& accesses, AccessEpoch epoch) const {
    const bool hasOtherWarp =
        accesses.other >= lastBarrier_ && getEpochWarp(accesses.other) != getEpochWarp(epoch);
    if (!hasOtherWarp && isConcurrent(accesses.last, epoch)) accesses.other = accesses.last;
    accesses.last = epoch;
}

/// Reporting is slow, so it is skipped unless the element is new or the pair of threads is the lowest so far.
inline void RaceDetector::recordRace(ShadowState& state, const AccessEvent& event, AccessEpoch earlier) {
    const uint32_t lower = getEpochThread(earlier);
    const uint32_t other = getEpochThread(event.epoch);
    const uint32_t pair = std::min(lower, other) * kMaxThreadsPerBlock + std::max(lower, other);
    uint32_t& lowest = lowestRacingPairs_[event.region];
    if (state.lastRace < lastBarrier_ || pair < lowest) reportFault(FindingKind::Race, event, earlier);
    state.lastRace = event.epoch;
    lowest = std::min(lowest, pair);
}

template <AccessKind Kind>
inline void RaceDetector::checkAccess(ShadowState& state, const AccessEvent& event) {
    const auto checkAgainst = [&](AccessEpoch earlier) {
        if (isConcurrent(earlier, event.epoch)) recordRace(state, event, earlier);
    };
    checkAgainst(state.write);
    if (Kind != AccessKind::Read && state.reads.last >= lastBarrier_) {
        checkAgainst(state.reads.last);
        checkAgainst(state.reads.other);
    }
    if (Kind != AccessKind::Atomic && state.atomics.last >= lastBarrier_) {
        checkAgainst(state.atomics.last);
        checkAgainst(state.atomics.other);
    }
    if constexpr (Kind == AccessKind::Write) {
        state.write = event.epoch;
    } else {
        const bool isUninitialized = state.write < blockStart_ && state.atomics.last < blockStart_ &&
                                     state.reads.last < lastBarrier_ && !shared_[event.region].empty();
        if (isUninitialized) uninitializedReads_.push_back(event);
        addConcurrentAccess(Kind == AccessKind::Read ? state.reads : state.atomics, event.epoch);
    }
}

RaceDetector::ShadowState* RaceDetector::findGlobalState(uint32_t region, uint64_t granuleIndex) {
    const uint64_t key = granuleIndex / kGranulesPerPage * kMaxSlots + region;
    if (lastPage_.second == nullptr || lastPage_.first != key) {
        auto found = pagesByKey_.find(key);
        if (found == pagesByKey_.end()) {
            if (pagesByKey_.size() == kMaxPageCount) return nullptr;
            // A reused page holds only epochs from before the last barrier, which cannot race.
            if (pagesByKey_.size() == pages_.size()) pages_.emplace_back();
            found = pagesByKey_.emplace(key, &pages_[pagesByKey_.size()]).first;
        }
        lastPage_ = *found;
    }
    return &(*lastPage_.second)[granuleIndex % kGranulesPerPage];
}

template <AccessKind Kind>
void RaceDetector::checkWarpAccess(uint32_t site, uint32_t region, AccessEpoch first,
                                   const Lanes<uint64_t>& offsets, Mask mask) {
    const uint32_t shift = memory_.getRegions()[region].granuleShift;
    const uint32_t granuleCount = kernel_.sites[site].width >> shift;
    ShadowState* shared = shared_[region].empty() ? nullptr : shared_[region].data();
    for (uint32_t i = 0; i < granuleCount; ++i) {
        forEachLane(mask, [&](uint32_t lane) {
            const uint64_t granuleIndex = (offsets[lane] >> shift) + i;
            ShadowState* state =
                shared != nullptr ? &shared[granuleIndex] : findGlobalState(region, granuleIndex);
            if (state != nullptr)
                checkAccess<Kind>(*state, {region, granuleIndex, first | lane << kSiteBits});
        });
    }
}

LAUNCHSCOPE_VECTORIZED bool RaceDetector::mayDefer(uint32_t site, uint32_t region,
                                                   const Lanes<uint64_t>& offsets, Mask mask) {
    DeferredReads& deferred = deferredReads_[region];
    if (deferred.lastChange >= lastBarrier_ || deferred.reads.size() == kMaxDeferredReads) return false;
    const std::vector<ShadowState>& shared = shared_[region];
    if (shared.empty()) return true;
    uint64_t& granuleCount = deferred.initialisedGranuleCount;
    while (granuleCount < shared.size() && shared[granuleCount].write >= blockStart_) ++granuleCount;
    const uint64_t bytes = granuleCount << memory_.getRegions()[region].granuleShift;
    const uint64_t width = kernel_.sites[site].width;
    return (mask & makeLaneMask([&](uint32_t lane) { return offsets[lane] + width > bytes; })) == 0;
}

void RaceDetector::checkDeferredReads(uint32_t region) {
    std::vector<WarpAccess>& reads = deferredReads_[region].reads;
    for (const WarpAccess& read : reads)
        checkWarpAccess<AccessKind::Read>(read.site, region, read.firstLaneEpoch, read.offsets, read.mask);
    reads.clear();
}

void RaceDetector::onMemoryAccess(const MemoryAccess& access) {
    const auto& [site, target, warp, offsets, mask] = access;
    const uint32_t region = target.region;
    const AccessKind kind = kernel_.sites[site].kind;
    const AccessEpoch first = now_ | AccessEpoch{warp.index} * kWarpSize << kSiteBits | site;
    if (kind != AccessKind::Read) {
        deferredReads_[region].lastChange = now_;
    } else if (mayDefer(site, region, offsets, mask)) {
        return deferredReads_[region].reads.push_back({site, first, mask, offsets});
    }
    checkDeferredReads(region);
    switch (kind) {
        case AccessKind::Read: return checkWarpAccess<AccessKind::Read>(site, region, first, offsets, mask);
        case AccessKind::Write: return checkWarpAccess<AccessKind::Write>(site, region, first, offsets, mask);
        case AccessKind::Atomic:
            return checkWarpAccess<AccessKind::Atomic>(site, region, first, offsets, mask);
    }
}

void RaceDetector::reportFault(FindingKind kind, const AccessEvent& event, AccessEpoch other) {
    const bool isRace = kind == FindingKind::Race;
    AccessEpoch lower = event.epoch;
    if (isRace && getEpochThread(other) < getEpochThread(lower)) std::swap(lower, other);
    const ptx::AccessSite& site = kernel_.sites[getEpochSite(lower)];
    const Region& region = memory_.getRegions()[event.region];
    const ThreadId thread = firstThread_ + getEpochThread(lower);
    const ThreadId otherThread = firstThread_ + getEpochThread(other);
    const auto createFault = [&] {
        Fault fault = makeFault(site, &region);
        fault.kind = kind;
        fault.thread = thread;
        if (isRace) {
            fault.otherThread = otherThread;
            fault.otherLine = kernel_.sites[getEpochSite(other)].line;
            fault.otherAccess = kernel_.sites[getEpochSite(other)].kind;
        }
        return fault;
    };
    const uint64_t begin = event.granuleIndex << region.granuleShift;
    const uint64_t end = (event.granuleIndex + 1) << region.granuleShift;
    const uint32_t elementBytes = getElementBytes(site, &region);
    for (uint64_t element = begin / elementBytes; element * elementBytes < end; ++element) {
        faults_.addElement(kind, event.region, element, thread, otherThread, createFault);
    }
}

}  // namespace launchscope::interpreter
