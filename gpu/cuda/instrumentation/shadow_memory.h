#pragma once

#include <vector>

#include "cuda/device/layout.h"
#include "cuda/driver/module.h"
#include "data/access_runs.h"

namespace launchscope::cuda {

/// Whole tiles of the shadow.
struct TileRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// The device memory in which the recorder stores accesses. Reading it out also clears it, which for a
/// coalesced launch is 32 times less work than a full clear.
class ShadowMemory {
public:
    ShadowMemory();

    static uint64_t computeRequiredBytes(uint64_t tiles);
    uint64_t getAllocatedBytes() const { return memory_.bytes(); }
    void release() { memory_.resize(0); }

    /// Returns zeroed shadow memory for one run.
    Shadow beginRun(uint32_t tiles);

    /// Returns the runs of each of `layers`. Unit indices are relative to the layer's first tile.
    std::vector<AccessRunList> collectRuns(const std::vector<TileRange>& layers);

    /// Returns the device time of the last collectRuns().
    double getCollectMs() const {
        return countEnd_.getElapsedMsSince(countStart_) + emitEnd_.getElapsedMsSince(emitStart_);
    }

private:
    Module module_;
    CUfunction countRuns_;
    CUfunction emitRuns_;
    DeviceAllocation memory_;
    DeviceAllocation tileHeads_;
    DeviceAllocation heads_;
    Event countStart_, countEnd_, emitStart_, emitEnd_;
    Compaction compaction_{};
    bool isZeroed_ = false;
};

}  // namespace launchscope::cuda
