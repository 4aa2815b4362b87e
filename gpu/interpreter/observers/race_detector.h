#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "interpreter/observers/fault_log.h"
#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// Detects races among the threads of one block, and reads of uninitialised shared memory. Only barriers
/// order two accesses, never the order in which the interpreter ran them.
class RaceDetector final : public Observer {
public:
    RaceDetector(const ptx::Kernel& kernel, const Memory& memory, FaultLog& faults);

    bool isSubscribedToRegion(const Region& region) const override { return region.isRaceChecked; }
    void onBlockBegin(uint64_t blockIndex, ThreadId firstThread) override;
    void onBlockBarrier() override;
    void onBlockEnd() override { onBlockBarrier(); }
    void onWarpBarrier(uint32_t warp, Mask members) override;
    void onMemoryAccess(const MemoryAccess& access) override;

private:
    /// Identifies an access. From the high bits to the low: logical time, thread index in the block, and
    /// site. The time advances at each barrier and is never reset, so no state needs clearing between blocks.
    using AccessEpoch = uint64_t;

    /// Summarises accesses that do not conflict with each other. A later access that races with any of them
    /// races with `last` or with `other`. `other` is an earlier access that is not ordered before `last`, and
    /// is from another warp if there is such an access.
    struct ConcurrentAccesses {
        AccessEpoch last = 0;
        AccessEpoch other = 0;
    };

    struct ShadowState {
        AccessEpoch write = 0;
        ConcurrentAccesses reads;
        ConcurrentAccesses atomics;
        AccessEpoch lastRace = 0;
    };

    struct AccessEvent {
        uint32_t region;
        uint64_t granuleIndex;
        AccessEpoch epoch;
    };

    struct WarpAccess {
        uint32_t site;
        AccessEpoch firstLaneEpoch;
        Mask mask;
        Lanes<uint64_t> offsets;
    };

    /// A read of initialised memory can race only if a write follows before the next barrier, which is rare.
    /// Such reads are therefore checked only when a write occurs, and a barrier discards them.
    struct DeferredReads {
        std::vector<WarpAccess> reads;
        AccessEpoch lastChange = 0;
        uint64_t initialisedGranuleCount =
            0;  ///< Shared memory only: this block has written every lower granule.
    };

    static constexpr uint64_t kGranulesPerPage = 64;
    using Page = std::array<ShadowState, kGranulesPerPage>;

    template <AccessKind Kind>
    void checkWarpAccess(uint32_t site, uint32_t region, AccessEpoch first, const Lanes<uint64_t>& offsets,
                         Mask mask);
    template <AccessKind Kind>
    void checkAccess(ShadowState& state, const AccessEvent& event);

    bool mayDefer(uint32_t site, uint32_t region, const Lanes<uint64_t>& offsets, Mask mask);
    void checkDeferredReads(uint32_t region);

    ShadowState* findGlobalState(uint32_t region, uint64_t granuleIndex);
    bool isConcurrent(AccessEpoch earlier, AccessEpoch later) const;
    void addConcurrentAccess(ConcurrentAccesses& accesses, AccessEpoch epoch) const;
    void recordRace(ShadowState& state, const AccessEvent& event, AccessEpoch earlier);
    void reportFault(FindingKind kind, const AccessEvent& event, AccessEpoch other);

    const ptx::Kernel& kernel_;
    const Memory& memory_;
    FaultLog& faults_;
    ThreadId firstThread_ = 0;

    AccessEpoch now_ = 0;
    AccessEpoch blockStart_ = 0;
    AccessEpoch lastBarrier_ = 0;
    Lanes<AccessEpoch> wholeWarpBarrier_{};
    std::vector<Lanes<AccessEpoch>>
        laneVectorClocks_;  ///< By thread, and lane of its warp. Empty until a partial warp synchronizes.

    std::vector<std::vector<ShadowState>> shared_;  ///< By region and granule.
    std::vector<DeferredReads> deferredReads_;      ///< By region.
    std::vector<uint32_t> lowestRacingPairs_;  ///< By region: this block's lowest pair of threads that raced.
    std::vector<AccessEvent>
        uninitializedReads_;  ///< Reported at the next barrier, unless they race with a write.

    // The state of global memory is kept only from one barrier to the next.
    std::unordered_map<uint64_t, Page*> pagesByKey_;
    std::deque<Page> pages_;
    std::pair<uint64_t, Page*> lastPage_{};
};

}  // namespace launchscope::interpreter
