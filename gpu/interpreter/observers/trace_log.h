#pragma once

#include <vector>

#include "interpreter/observers/access_log.h"
#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// Records which threads accessed each element of the buffers.
class TraceLog final : public Observer {
public:
    TraceLog(const ptx::Kernel& kernel, const Memory& memory) : sites_(kernel.sites) {
        for (const Layer& layer : memory.getLayers()) layers.emplace_back(layer.units);
    }

    /// Only buffers have a margin, and only they are traced.
    bool isSubscribedToRegion(const Region& region) const override { return region.outsideLayer.has_value(); }

    void onMemoryAccess(const MemoryAccess& access) override {
        layers[*access.target.layer].addWarp(access.offsets, access.target.unitShift, access.mask,
                                             access.warp.firstThread,
                                             access.warp.iterations[sites_[access.site].iterationCounter]);
    }

    void onMarginAccess(const MemoryAccess& access) override { onMemoryAccess(access); }

    std::vector<AccessLog> layers;  ///< In the order of Memory::layers().

private:
    std::span<const ptx::AccessSite> sites_;
};

}  // namespace launchscope::interpreter
