#include "interpreter/state/access.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "execution/binding.h"
#include "interpreter/state/block.h"
#include "support/vectorized.h"

namespace launchscope::interpreter {
namespace {

constexpr size_t kMaxStringBytes = 1 << 16;

/// Returns the host address of `region`. For local memory, it is that of lane 0.
std::byte* getRegionBase(const Region& region, const Warp& warp) {
    if (region.space == MemorySpace::Shared) return warp.block->shared.data() + region.offset;
    return region.space == MemorySpace::Local ? warp.local + region.offset : region.data;
}

/// Reports the out-of-bounds and misaligned lanes of one instruction, and zeroes their results.
class InvalidAccessReporter {
public:
    InvalidAccessReporter(uint32_t site, Warp& warp)
        : siteIndex_(site),
          site_(warp.block->invocation.kernel->sites[site]),
          access_(warp.block->program.accesses[site]),
          targets_(warp.block->memory.getTargets(site)),
          block_(*warp.block),
          warp_(warp) {}

    void reportLanes(Mask mask) {
        Lanes<uint32_t> laneRegions{};
        forEachLane(mask, [&](uint32_t lane) { laneRegions[lane] = findTargetRegion(getLaneAddress(lane)); });
        const Mask misaligned =
            makeLaneMask([&](uint32_t lane) { return (getLaneAddress(lane) & (site_.width - 1)) != 0; });
        for (Mask rest = mask; rest != 0;) {
            const uint32_t region = laneRegions[getFirstLane(rest)];
            const Mask sameRegion =
                rest & makeLaneMask([&](uint32_t lane) { return laneRegions[lane] == region; });
            reportFault(FindingKind::Misaligned, region, sameRegion & misaligned);
            reportFault(FindingKind::OutOfBounds, region, sameRegion & ~misaligned);
            rest &= ~sameRegion;
        }
        for (const Register reg : access_.results) {
            forEachLane(mask, [&](uint32_t lane) { warp_.writeRegister(reg, lane, 0); });
        }
    }

private:
    uint64_t getLaneAddress(uint32_t lane) const {
        return warp_.getLanes<uint64_t>(access_.address)[lane] + access_.displacement;
    }

    uint32_t findTargetRegion(uint64_t address) const {
        if (targets_.size() == 1) return targets_[0].region;
        const Region* enclosing = block_.memory.findEnclosingRegion(address);
        for (const Target& target : targets_) {
            if (enclosing == &block_.memory.getRegions()[target.region]) return target.region;
        }
        return kNoRegion;
    }

    void reportFault(FindingKind kind, uint32_t index, Mask mask) {
        if (mask == 0) return;
        const Region* region = index == kNoRegion ? nullptr : &block_.memory.getRegions()[index];
        Fault fault = makeFault(site_, region);
        fault.kind = kind;
        fault.count = std::popcount(mask);
        fault.thread = warp_.firstThread + getFirstLane(mask);
        if (region != nullptr) setFaultLocation(fault, index, mask);
        block_.observers.notifyFault(site_.instruction, fault, index);
    }

    void setFaultLocation(Fault& fault, uint32_t regionIndex, Mask mask) {
        const Region& region = block_.memory.getRegions()[regionIndex];
        const int shift = std::countr_zero(getElementBytes(site_, &region));
        const auto elements = static_cast<int64_t>(fault.bufferElements);
        fault.first = std::numeric_limits<int64_t>::max();
        fault.last = std::numeric_limits<int64_t>::min();
        Lanes<uint64_t> units{};
        Mask inMargin = 0;
        forEachLane(mask, [&](uint32_t lane) {
            const int64_t index = static_cast<int64_t>(getLaneAddress(lane) - region.address) >> shift;
            fault.first = std::min(fault.first, index);
            fault.last = std::max(fault.last, index);
            // A wide access that straddles the end begins in bounds, so it has no element in the margin.
            units[lane] = static_cast<uint64_t>(index < 0 ? index : index - elements) + kOutsideMargin;
            if ((index < 0 || index >= elements) && units[lane] < 2 * kOutsideMargin)
                inMargin |= Mask{1} << lane;
        });
        if (fault.kind != FindingKind::OutOfBounds || !region.outsideLayer || inMargin == 0) return;
        const Target margin{regionIndex, region.outsideLayer};
        block_.observers.notify(&Observer::onMarginAccess,
                                MemoryAccess{siteIndex_, margin, warp_, units, inMargin});
    }

    uint32_t siteIndex_;
    const ptx::AccessSite& site_;
    const Access& access_;
    const std::vector<Target>& targets_;
    Block& block_;
    Warp& warp_;
};

bool wouldStoreChangeMemory(const Access& store, uint32_t scalarWidth, const Warp& warp,
                            const std::byte* base, const Lanes<uint64_t>& offsets, Mask mask) {
    bool changes = false;
    for (const Register reg : store.values) {
        forEachLane(mask, [&](uint32_t lane) {
            const uint64_t value = warp.readRegister(reg, lane);
            changes |= std::memcmp(base + offsets[lane], &value, scalarWidth) != 0;
        });
        base += scalarWidth;
    }
    return changes;
}

[[gnu::always_inline]] inline void performAccess(uint32_t site, const Target& target, Warp& warp,
                                                 Lanes<uint64_t>& offsets, Mask mask) {
    Block& block = *warp.block;
    const Region& region = block.memory.getRegions()[target.region];
    const Access& access = block.program.accesses[site];
    if (region.lazyCopy)
        forEachLane(mask, [&](uint32_t lane) { region.lazyCopy->ensurePageCopied(offsets[lane]); });
    if (region.space == MemorySpace::Local) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane)
            offsets[lane] += lane * block.memory.getLocalBytes();
    }
    if (block.globalsUnchanged && region.space == MemorySpace::Global) {
        const uint32_t scalarWidth = block.invocation.kernel->sites[site].scalarWidth;
        block.globalsUnchanged =
            !wouldStoreChangeMemory(access, scalarWidth, warp, region.data, offsets, mask);
    }
    access.move(access, warp, getRegionBase(region, warp), offsets, mask);
    block.observers.notifyMemoryAccess({site, target, warp, offsets, mask});
}

}  // namespace

LAUNCHSCOPE_VECTORIZED void accessMemory(const Op& op, Warp& warp, Mask mask) {
    const Block& block = *warp.block;
    const auto index = static_cast<uint32_t>(op.value);
    const ptx::AccessSite& site = block.invocation.kernel->sites[index];
    const Access& access = block.program.accesses[index];
    const Lanes<uint64_t>& addresses = warp.getLanes<uint64_t>(access.address);
    const uint32_t widthShift = std::countr_zero(site.width);
    if (site.space != ptx::Space::Local && site.space != ptx::Space::Constant) warp.accessingLanes |= mask;

    Mask pending = mask;
    for (const Target& target : block.memory.getTargets(index)) {
        const Region& region = block.memory.getRegions()[target.region];
        const uint64_t start = region.address - access.displacement;
        const uint64_t slotCount = region.bytes >> widthShift;
        alignas(64) Lanes<uint64_t> offsets;
        uint64_t inBounds = 0;
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            const uint64_t offset = addresses[lane] - start;
            const uint64_t slot = offset >> widthShift;
            offsets[lane] = offset;
            inBounds |= kLaneBits<uint64_t>[lane] & -uint64_t{slot < slotCount} &
                        -uint64_t{slot << widthShift == offset};
        }
        const Mask validLanes = pending & inBounds;
        if (validLanes != 0) performAccess(index, target, warp, offsets, validLanes);
        pending &= ~validLanes;
        if (pending == 0) break;
    }
    if (pending != 0) InvalidAccessReporter(index, warp).reportLanes(pending);

    Lanes<uint32_t>& iterations = warp.iterations[site.iterationCounter];
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) iterations[lane] += hasLane(mask, lane) ? 1 : 0;
}

std::span<const std::byte> getBytesAtAddress(const Warp& warp, uint32_t lane, uint64_t address) {
    const Memory& memory = warp.block->memory;
    const Region* region = memory.findEnclosingRegion(address);
    if (region == nullptr || address - region->address >= region->bytes) return {};
    const uint64_t offset = address - region->address;
    const uint64_t bytes = std::min(region->bytes - offset, kMaxStringBytes);
    for (uint64_t i = 0; region->lazyCopy && i < bytes; ++i) region->lazyCopy->ensurePageCopied(offset + i);
    const uint64_t laneOffset = region->space == MemorySpace::Local ? lane * memory.getLocalBytes() : 0;
    return {getRegionBase(*region, warp) + laneOffset + offset, bytes};
}

std::string readString(const Warp& warp, uint32_t lane, uint64_t address) {
    if (address == 0) return "(null)";
    const std::span<const std::byte> bytes = getBytesAtAddress(warp, lane, address);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return std::string(text.substr(0, text.find('\0')));
}

uint32_t getElementBytes(const ptx::AccessSite& site, const Region* region) {
    return region != nullptr && region->elementBytes != 0 ? region->elementBytes : site.scalarWidth;
}

Fault makeFault(const ptx::AccessSite& site, const Region* region) {
    if (region == nullptr)
        return {.line = site.line, .space = toMemorySpace(site.space), .access = site.kind};
    return {.line = site.line,
            .space = region->space,
            .access = site.kind,
            .buffer = region->name,
            .bufferElements = region->bytes / getElementBytes(site, region)};
}

}  // namespace launchscope::interpreter
