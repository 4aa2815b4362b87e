#include "cuda/instrumentation/regions.h"

#include <algorithm>
#include <bit>

#include "execution/binding.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::cuda {

static_assert(kMarginElements == kOutsideMargin);

Regions::Regions(const KernelInvocation& invocation)
    : invocation_(invocation),
      variables_(listGlobalVariables(invocation)),
      slotCount_(invocation.buffers.size() + variables_.size()) {
    for (uint32_t i = 0; i < invocation.kernel->variables.size(); ++i) {
        if (invocation.kernel->variables[i].space != ptx::Space::Global) variables_.push_back(i);
    }
    if (getCount() > kMaxRegions) {
        throw InputError(
            formatText("The kernel uses more than {} buffers and variables in memory.", kMaxRegions - 1));
    }
}

uint32_t Regions::getVariableRegion(uint32_t variable) const {
    return invocation_.buffers.size() + (std::ranges::find(variables_, variable) - variables_.begin());
}

std::vector<uint32_t> Regions::listTargetRegions(const ptx::AccessSite& site) const {
    std::vector<uint32_t> regions = listTargetSlots(invocation_, site);
    for (const uint32_t target : site.targets.variables) {
        if (!isSlot(getVariableRegion(target))) regions.push_back(getVariableRegion(target));
    }
    return regions;
}

const ptx::Variable* Regions::getVariable(uint32_t region) const {
    if (region < invocation_.buffers.size() || region >= getInvalidRegionIndex()) return nullptr;
    return &invocation_.kernel->variables[variables_[region - invocation_.buffers.size()]];
}

std::string Regions::getName(uint32_t region) const {
    if (const ptx::Variable* found = getVariable(region)) return found->sourceName;
    return region == getInvalidRegionIndex() ? "" : invocation_.buffers[region].name;
}

uint64_t Regions::getBytes(uint32_t region) const {
    if (const ptx::Variable* found = getVariable(region))
        return found->dynamic ? invocation_.launch.sharedBytes : found->bytes;
    return region == getInvalidRegionIndex() ? 0 : invocation_.buffers[region].bytes();
}

uint32_t Regions::getUnitShift(uint32_t region, const ptx::AccessSite& site) const {
    if (region >= invocation_.buffers.size()) return kUntraced;
    return std::countr_zero(
        std::max<size_t>(site.width, getElementSize(invocation_.buffers[region].initial.type)));
}

ShadowPlan::ShadowPlan(const KernelInvocation& invocation) {
    const Regions allRegions(invocation);
    for (uint32_t i = 0; i < allRegions.getCount(); ++i) {
        Region region{.outsideTile = kNoTile};
        for (uint64_t width = 1; U64& offsets : region.offsets) {
            offsets = std::max(allRegions.getBytes(i) + 1, width) - width;
            width *= 2;
        }
        for (auto& tilesByWidth : region.firstTile) std::ranges::fill(tilesByWidth, kNoTile);
        if (i < invocation.buffers.size()) {
            region.elementShift = std::countr_zero(getElementSize(invocation.buffers[i].initial.type));
            region.outsideTile = findOrAddLayer({i}, 2 * kOutsideMargin);
        }
        regions.push_back(region);
    }
    for (const ptx::AccessSite& site : invocation.kernel->sites) {
        for (const uint32_t slot : listTargetSlots(invocation, site)) {
            if (slot >= invocation.buffers.size()) continue;
            Region& region = regions[slot];
            const uint32_t unitShift = allRegions.getUnitShift(slot, site);
            region.firstTile[static_cast<size_t>(site.kind)][std::countr_zero(site.width)] = findOrAddLayer(
                {slot, site.kind, unitShift - region.elementShift}, allRegions.getBytes(slot) >> unitShift);
        }
    }
}

uint32_t ShadowPlan::findOrAddLayer(const Layer& layer, uint64_t units) {
    for (size_t i = 0; i < layers.size(); ++i) {
        if (layers[i].buffer == layer.buffer && layers[i].kind == layer.kind &&
            layers[i].shift == layer.shift)
            return ranges[i].first;
    }
    layers.push_back(layer);
    ranges.push_back({tileCount, static_cast<uint32_t>(divideRoundingUp(units, kTileUnits))});
    tileCount += ranges.back().count;
    return ranges.back().first;
}

}  // namespace launchscope::cuda
