#include "interpreter/observers/uninitialized_read_detector.h"

#include "execution/binding.h"
#include "interpreter/state/access.h"

namespace launchscope::interpreter {

UninitializedMemory::UninitializedMemory(const KernelInvocation& invocation, const Memory& memory)
    : isUnwritten(memory.getRegions().size()) {
    const auto markUnwritten = [&](size_t regionIndex, const IndexSet& bytes) {
        const Region& region = memory.getRegions()[regionIndex];
        const uint64_t granuleBytes = uint64_t{1} << region.granuleShift;
        auto& flags = isUnwritten[regionIndex] = std::vector<std::atomic<bool>>(region.bytes / granuleBytes);
        for (const IndexRange& range : bytes.ranges()) {
            for (uint64_t i = divideRoundingUp(range.begin, granuleBytes); i < range.end / granuleBytes; ++i)
                flags[i].store(true, std::memory_order_relaxed);
        }
    };
    for (const auto& [buffer, bytes] : invocation.uninitializedBytes) {
        if (mayReadBuffer(invocation, buffer)) markUnwritten(buffer, bytes);
    }
    for (uint32_t i = 0; const ptx::Variable& variable : invocation.kernel->variables) {
        const uint32_t region = memory.getVariableRegion(i++);
        if (invocation.uninitializedConstants.contains(variable.name))
            markUnwritten(region, IndexSet({{0, variable.bytes}}));
    }
}

bool UninitializedReadDetector::isSubscribedToRegion(const Region& region) const {
    return !state_.isUnwritten[&region - memory_.getRegions().data()].empty();
}

void UninitializedReadDetector::onMemoryAccess(const MemoryAccess& access) {
    const ptx::AccessSite& site = kernel_.sites[access.site];
    const uint32_t shift = memory_.getRegions()[access.target.region].granuleShift;
    const std::span flags = state_.isUnwritten[access.target.region];
    const bool readsValue =
        site.kind == AccessKind::Read ||
        (site.kind == AccessKind::Atomic && !kernel_.instructions[site.instruction].hasModifier("exch"));
    forEachLane(access.mask, [&](uint32_t lane) {
        bool isUnwritten = true;
        for (std::atomic<bool>& flag : flags.subspan(access.offsets[lane] >> shift, site.width >> shift)) {
            const bool wasUnwritten = flag.load(std::memory_order_relaxed);
            if (wasUnwritten && site.kind != AccessKind::Read) flag.store(false, std::memory_order_relaxed);
            isUnwritten &= wasUnwritten;
        }
        if (readsValue && isUnwritten) reportRead(access, lane);
    });
}

void UninitializedReadDetector::reportRead(const MemoryAccess& access, uint32_t lane) {
    const ptx::AccessSite& site = kernel_.sites[access.site];
    const Region& region = memory_.getRegions()[access.target.region];
    const ThreadId thread = access.warp.firstThread + lane;
    const auto createFault = [&] {
        Fault fault = makeFault(site, &region);
        fault.kind = FindingKind::UninitializedRead;
        fault.thread = thread;
        return fault;
    };
    const uint32_t elementBytes = getElementBytes(site, &region);
    for (uint64_t offset = 0; offset < site.width; offset += elementBytes) {
        faults_.addElement(FindingKind::UninitializedRead, access.target.region,
                           (access.offsets[lane] + offset) / elementBytes, thread, thread, createFault);
    }
}

}  // namespace launchscope::interpreter
