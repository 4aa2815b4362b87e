#include "interpreter/state/memory.h"

#include <algorithm>
#include <bit>
#include <set>

#include "execution/binding.h"
#include "support/format.h"
#include "support/parallel.h"

namespace launchscope::interpreter {
namespace {

constexpr uint64_t kMaxAccessBytes = 32;
constexpr uint64_t kMaxLocalBytes = 512 << 10;

}  // namespace

Memory::Memory(const KernelInvocation& invocation, bool copiesLazily)
    : variableRegions_(invocation.kernel->variables.size()) {
    const ptx::Kernel& kernel = *invocation.kernel;
    for (size_t i = 0; i < invocation.buffers.size(); ++i) addBuffer(invocation, i, copiesLazily);
    for (const uint32_t variable : listGlobalVariables(invocation)) addVariable(invocation, variable);
    slotCount_ = regions_.size();
    for (uint32_t i = 0; i < kernel.variables.size(); ++i) {
        if (kernel.variables[i].space != ptx::Space::Global) addVariable(invocation, i);
        if (const auto buffer = findVariableBuffer(invocation, i)) variableRegions_[i] = *buffer;
    }
    assignWindows();
    initialiseVariables(invocation);
    for (const ptx::AccessSite& site : kernel.sites) {
        const std::vector<uint32_t> slots = listTargetSlots(invocation, site);
        std::set<uint32_t> regionIndices(slots.begin(), slots.end());
        for (const uint32_t variable : site.targets.variables)
            regionIndices.insert(variableRegions_[variable]);
        targets_.emplace_back();
        for (const uint32_t regionIndex : regionIndices)
            targets_.back().push_back(makeTarget(regionIndex, invocation, site));
    }
}

void Memory::addBuffer(const KernelInvocation& invocation, size_t index, bool copiesLazily) {
    const KernelBuffer& buffer = invocation.buffers[index];
    Region region{.name = buffer.name,
                  .address = getSlotAddress(index),
                  .bytes = buffer.bytes(),
                  .elementBytes = static_cast<uint32_t>(getElementSize(buffer.initial.type)),
                  .outsideLayer = layers_.size()};
    layers_.push_back({.buffer = static_cast<uint32_t>(index), .units = 2 * kOutsideMargin});
    values_.push_back(buffer.initial);
    const std::byte* original = buffer.input ? buffer.initial.array->data() : nullptr;
    if (buffer.initial.array && !mayWriteBuffer(invocation, index)) {
        // No store or atomic has it among its targets.
        region.data = const_cast<std::byte*>(buffer.initial.array->data());
    } else if (copiesLazily) {
        region.lazyCopy = std::make_unique<LazyCopy>(original, region.bytes);
        region.data = region.lazyCopy->data();
    } else {
        auto copy = std::make_shared<HostArray>(region.bytes);
        region.data = copy->data();
        if (original != nullptr) {
            copyInParallel(region.data, original, region.bytes);
        } else {
            zeroInParallel(region.data, region.bytes);
        }
        values_.back().array = std::move(copy);
    }
    regions_.push_back(std::move(region));
}

void Memory::addVariable(const KernelInvocation& invocation, uint32_t index) {
    const ptx::Variable& variable = invocation.kernel->variables[index];
    variableRegions_[index] = regions_.size();
    if (variable.dynamic && dynamicRegion_) {
        variableRegions_[index] = *dynamicRegion_;
        return;
    }
    if (variable.dynamic) dynamicRegion_ = regions_.size();
    Region region{.name = variable.sourceName,
                  .space = toMemorySpace(variable.space),
                  .address = getSlotAddress(regions_.size()),
                  .bytes = variable.dynamic ? invocation.launch.sharedBytes : variable.bytes};
    if (region.space == MemorySpace::Shared || region.space == MemorySpace::Local) {
        uint64_t& usedBytes = region.space == MemorySpace::Shared ? sharedBytes_ : localBytes_;
        region.offset = usedBytes;
        usedBytes += divideRoundingUp(region.bytes, kMaxAccessBytes) * kMaxAccessBytes;
    } else {
        region.data = variableStorage_.emplace_back(region.bytes).data();
    }
    regions_.push_back(std::move(region));
}

void Memory::assignWindows() {
    windowShift_ = 32 - std::bit_width(regions_.size() - slotCount_ + 1);
    if (localBytes_ > kMaxLocalBytes) {
        throw InputError(
            formatText("The kernel needs {} bytes of local memory per thread, and CUDA allows {}.",
                       formatGroupedInteger(localBytes_), formatGroupedInteger(kMaxLocalBytes)));
    }
    const uint64_t half = uint64_t{1} << (windowShift_ - 1);
    for (size_t i = slotCount_; i < regions_.size(); ++i) {
        if (regions_[i].bytes > half) {
            throw InputError(
                formatText("{} is too large for a kernel with so many variables.", regions_[i].name));
        }
        regions_[i].address = ((i - slotCount_ + 1) << windowShift_) + half;
    }
}

void Memory::initialiseVariables(const KernelInvocation& invocation) {
    for (size_t i = 0; i < variableRegions_.size(); ++i) {
        const Region& region = regions_[variableRegions_[i]];
        if (region.data == nullptr || findVariableBuffer(invocation, i)) continue;
        const ptx::Variable& declared = invocation.kernel->variables[i];
        const auto constant = invocation.constants.find(declared.name);
        const std::vector<std::byte> bytes =
            constant != invocation.constants.end()
                ? constant->second
                : makeInitialBytes(declared, [&](uint32_t variable, bool /*generic*/) {
                      return getVariableAddress(variable);
                  });
        zeroInParallel(region.data, region.bytes);
        std::copy_n(bytes.begin(), std::min<uint64_t>(bytes.size(), region.bytes), region.data);
    }
}

Target Memory::makeTarget(uint32_t regionIndex, const KernelInvocation& invocation,
                          const ptx::AccessSite& site) {
    Region& region = regions_[regionIndex];
    const bool isBuffer = regionIndex < invocation.buffers.size();
    region.granuleShift = std::min<uint32_t>(region.granuleShift, std::countr_zero(site.width));
    region.isRaceChecked |= region.space == MemorySpace::Shared ||
                            (isBuffer && invocation.kernel->hasBarriers && site.kind == AccessKind::Write);
    if (!isBuffer) return {regionIndex};

    const uint32_t unitBytes = std::max(site.width, region.elementBytes);
    const uint32_t shift = std::countr_zero(unitBytes / region.elementBytes);
    const auto found = std::ranges::find_if(layers_, [&](const Layer& layer) {
        return layer.buffer == regionIndex && layer.kind == site.kind && layer.shift == shift;
    });
    const uint32_t layer = found - layers_.begin();
    if (found == layers_.end()) layers_.push_back({regionIndex, site.kind, shift, region.bytes / unitBytes});
    return {regionIndex, layer, static_cast<uint32_t>(std::countr_zero(unitBytes))};
}

const Region* Memory::findEnclosingRegion(uint64_t address) const {
    if (const uint64_t slot = getSlotIndex(address); slot < slotCount_) return &regions_[slot];
    const uint64_t window = (address >> windowShift_) - 1;
    return window < regions_.size() - slotCount_ ? &regions_[slotCount_ + window] : nullptr;
}

}  // namespace launchscope::interpreter
