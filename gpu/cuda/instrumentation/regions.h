#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/device/layout.h"
#include "cuda/instrumentation/shadow_memory.h"
#include "execution/kernel_invocation.h"
#include "ptx/kernel.h"

namespace launchscope::cuda {

/// Indexes the memory regions that a traced kernel may access: first the slots of address_map.h, then the
/// shared, local and constant variables, and last an empty region for all other addresses.
class Regions {
public:
    /// Throws InputError if there are more than kMaxRegions. `invocation` must outlive this object.
    explicit Regions(const KernelInvocation& invocation);

    uint32_t getCount() const { return getInvalidRegionIndex() + 1; }
    uint32_t getInvalidRegionIndex() const { return invocation_.buffers.size() + variables_.size(); }
    bool isSlot(uint32_t region) const { return region < slotCount_; }
    uint32_t getVariableRegion(uint32_t variable) const;
    std::vector<uint32_t> listTargetRegions(const ptx::AccessSite& site) const;

    /// Returns null for a buffer and for the invalid region.
    const ptx::Variable* getVariable(uint32_t region) const;
    std::string getName(uint32_t region) const;
    uint64_t getBytes(uint32_t region) const;
    /// Returns log2 of the bytes that one shadow unit covers for `site`, or kUntraced.
    uint32_t getUnitShift(uint32_t region, const ptx::AccessSite& site) const;

private:
    const KernelInvocation& invocation_;
    std::vector<uint32_t> variables_;
    size_t slotCount_;
};

/// The layout of each buffer's layers in the shadow memory.
struct ShadowPlan {
    struct Layer {
        size_t buffer = 0;
        std::optional<AccessKind> kind;  ///< Empty for the margin outside the buffer.
        uint32_t shift = 0;
    };

    explicit ShadowPlan(const KernelInvocation& invocation);

    std::vector<Region> regions;  ///< Region::translation is not set.
    std::vector<Layer> layers;
    std::vector<TileRange> ranges;  ///< By layer.
    uint32_t tileCount = 0;

private:
    uint32_t findOrAddLayer(const Layer& layer, uint64_t units);
};

}  // namespace launchscope::cuda
