#include "interpreter/observers/step_log.h"

#include <cstring>

#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

/// Bounds the time that a view waits for the log, since a long loop on one line produces few events.
constexpr uint64_t kMaxLoggedOps = 4'000'000;

double decodeStoredNumber(const std::byte* bytes, uint32_t width, ptx::Type type) {
    uint64_t word = 0;
    const uint32_t byteCount = std::min<uint32_t>(width, sizeof(word));
    std::memcpy(&word, bytes, byteCount);
    if (type == ptx::Type::F32) return fromWord<float>(word);
    if (type == ptx::Type::F64) return fromWord<double>(word);
    // A store does not reveal whether an integer is signed. Assume that only 32-bit and 64-bit ones are.
    return byteCount == 4 ? fromWord<int32_t>(word) : double(fromWord<int64_t>(word));
}

}  // namespace

StepLog::StepLog(const ptx::Kernel& kernel, const Memory& memory) : kernel_(kernel) {
    for (const Region& region : memory.getRegions())
        log_.memories.push_back({region.name, region.space, region.offset, region.elementBytes});
}

bool StepLog::isFull() const {
    return log_.events.size() >= BlockLog::kMaxEventCount || opCount_ >= kMaxLoggedOps;
}

void StepLog::onOp(const Op& op, const Warp& warp, Mask active, Mask running) {
    ++opCount_;
    if (isFull()) return;
    const ptx::Instruction& instruction = kernel_.instructions[op.instruction];
    WarpEvent event{
        .line = instruction.line, .instruction = op.instruction, .warp = warp.index, .lanes = active};
    if (op.flow == Flow::BlockBarrier && running != 0) barrierLine_ = event.line;
    if (op.flow == Flow::Branch && instruction.guard) {
        event.kind = WarpEvent::Kind::Branch;
        event.taken = running;
    } else if (!log_.events.empty()) {
        const WarpEvent& last = log_.events.back();
        if (last.line == event.line && last.warp == event.warp && last.lanes == active) return;
    }
    log_.events.push_back(event);
}

void StepLog::onMemoryAccess(const MemoryAccess& event) {
    if (isFull()) return;
    const auto& [site, target, warp, offsets, mask] = event;
    const uint32_t region = target.region;
    const ptx::AccessSite& accessSite = kernel_.sites[site];
    LoggedMemory& memory = log_.memories[region];
    if (region >= warp.block->invocation.buffers.size() &&
        (memory.elementBytes == 0 || accessSite.scalarWidth < memory.elementBytes))
        memory.elementBytes = accessSite.scalarWidth;
    AccessCost cost{.space = memory.space};
    countRequest(cost, offsets, mask, accessSite.width);
    WarpAccess access{accessSite.kind,       region, accessSite.width, offsets, cost.transactions,
                      cost.idealTransactions};
    if (memory.space == MemorySpace::Shared && accessSite.kind != AccessKind::Read) {
        const std::byte* base = warp.block->shared.data() + memory.offset;
        const ptx::Type type = kernel_.instructions[accessSite.instruction].getType();
        const size_t scalarCount = accessSite.width / accessSite.scalarWidth;
        access.stored.resize(kWarpSize * scalarCount);
        forEachLane(mask, [&](uint32_t lane) {
            for (size_t i = 0; i < scalarCount; ++i) {
                access.stored[lane * scalarCount + i] = decodeStoredNumber(
                    base + offsets[lane] + i * accessSite.scalarWidth, accessSite.scalarWidth, type);
            }
        });
    }
    log_.events.push_back({.kind = WarpEvent::Kind::Access,
                           .line = accessSite.line,
                           .instruction = accessSite.instruction,
                           .warp = warp.index,
                           .lanes = mask,
                           .access = static_cast<uint32_t>(log_.accesses.size())});
    log_.accesses.push_back(std::move(access));
}

void StepLog::onBlockBarrier() {
    if (!isFull()) log_.events.push_back({.kind = WarpEvent::Kind::Barrier, .line = barrierLine_});
}

BlockLog StepLog::finish(uint64_t block, bool finished) && {
    log_.block = block;
    log_.complete = finished && !isFull();
    log_.steps = groupEventsIntoSteps(log_.events);
    return std::move(log_);
}

}  // namespace launchscope::interpreter
