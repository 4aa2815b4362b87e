// Loads, stores and atomics. Blocks on other cores may race for the same bytes, so every access is atomic. A
// relaxed atomic load or store has no extra cost.

#include <atomic>
#include <functional>

#include "interpreter/decode/decode.h"
#include "interpreter/state/access.h"
#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

template <class T>
std::atomic_ref<T> makeAtomicRef(std::byte* address) {
    return std::atomic_ref<T>(*reinterpret_cast<T*>(address));
}

template <class Visitor>
[[gnu::always_inline]] inline void forEachLaneUnrolled(Mask mask, Visitor visit) {
    if (mask != kAllLanes) return forEachLane(mask, visit);
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) visit(lane);
}

template <class T>
void loadLanes(const Access& access, Warp& warp, std::byte* base, const Lanes<uint64_t>& offsets, Mask mask) {
    for (const Register reg : access.results) {
        Lanes<Word<T>>& destination = warp.getLanes<T>(reg);
        forEachLaneUnrolled(mask, [&destination, &offsets, base](uint32_t lane) {
            destination[lane] =
                toWord(makeAtomicRef<T>(base + offsets[lane]).load(std::memory_order_relaxed));
        });
        base += sizeof(T);
    }
}

template <class T>
void storeLanes(const Access& access, Warp& warp, std::byte* base, const Lanes<uint64_t>& offsets,
                Mask mask) {
    for (const Register reg : access.values) {
        const Lanes<Word<T>>& source = warp.getLanes<T>(reg);
        forEachLaneUnrolled(mask, [&source, &offsets, base](uint32_t lane) {
            makeAtomicRef<T>(base + offsets[lane])
                .store(static_cast<T>(source[lane]), std::memory_order_relaxed);
        });
        base += sizeof(T);
    }
}

/// Lanes that update one address share one compare-exchange, because contention between cores is expensive.
template <class T>
void updateLanes(const Access& access, Warp& warp, std::byte* base, const Lanes<uint64_t>& offsets,
                 Mask mask) {
    // The state space of a generic address is known only at run time.
    const HostArray& shared = warp.block->shared;
    Op update = access.update;
    update.value =
        !std::less<>{}(base, shared.data()) && std::less<>{}(base, shared.data() + shared.bytes()) ? 1 : 0;
    Lanes<T> oldValues;
    while (mask != 0) {
        const uint64_t offset = offsets[getFirstLane(mask)];
        Mask group = 0;
        for (; mask != 0 && offsets[getFirstLane(mask)] == offset; mask &= mask - 1) group |= mask & -mask;
        const std::atomic_ref<T> target = makeAtomicRef<T>(base + offset);
        T old = target.load(std::memory_order_relaxed);
        T value = 0;
        do {
            value = old;
            forEachLane(group, [&](uint32_t lane) {
                oldValues[lane] = value;
                value = update.scalar(update, {value, warp.readRegister(access.values.front(), lane),
                                               warp.readRegister(access.values.back(), lane)});
            });
        } while (!target.compare_exchange_weak(old, value));
        for (const Register reg : access.results) {
            forEachLane(group, [&](uint32_t lane) { warp.writeRegister(reg, lane, oldValues[lane]); });
        }
    }
}

template <class T>
AccessHandler selectAccessHandler(AccessKind kind, Type type) {
    if (kind == AccessKind::Read) return isSigned(type) ? loadLanes<std::make_signed_t<T>> : loadLanes<T>;
    return kind == AccessKind::Write ? storeLanes<T> : updateLanes<T>;
}

AccessHandler selectAccessHandler(AccessKind kind, Type type) {
    switch (getTypeSize(type)) {
        case 1: return selectAccessHandler<uint8_t>(kind, type);
        case 2: return selectAccessHandler<uint16_t>(kind, type);
        case 4: return selectAccessHandler<uint32_t>(kind, type);
        default: return selectAccessHandler<uint64_t>(kind, type);
    }
}

/// Returns whether the access must observe other threads' writes. The other qualifiers do not affect the
/// interpreter.
bool acceptQualifiers(Emitter& emitter) {
    emitter.acceptAnyModifier({"global", "shared", "shared::cta", "local", "const", "v2",      "v4",
                               "v8",     "weak",   "cta",         "gpu",   "sys",   "nc",      "ca",
                               "cg",     "cs",     "lu",          "wb",    "wt",    "release", "acq_rel"});
    return emitter.acceptAnyModifier({"volatile", "relaxed", "acquire", "cv"}).has_value();
}

}  // namespace

bool decodeAccess(Emitter& emitter) {
    const ptx::AccessSite* site = emitter.getKernel().findSite(emitter.getInstructionIndex());
    if (site == nullptr) return false;
    const ptx::Instruction& instruction = emitter.getInstruction();
    const Type type = instruction.getType();
    const bool isVolatile = acceptQualifiers(emitter);
    emitter.getProgram().maySpin |=
        site->kind == AccessKind::Atomic || (isVolatile && site->kind == AccessKind::Read);

    Access access{.move = selectAccessHandler(site->kind, type),
                  .address = emitter.getSource(instruction.getAddress()->parts[0], Type::U64),
                  .displacement = static_cast<uint64_t>(instruction.getAddress()->value)};
    for (const ptx::Operand& operand : instruction.operands) {
        if (&operand == instruction.getAddress()) continue;
        for (const ptx::Operand& element : operand.getElements()) {
            if (&operand < instruction.getAddress()) {
                access.results.push_back(emitter.getResult(element, type));
            } else {
                access.values.push_back(emitter.getSource(element, type));
            }
        }
    }
    if (site->kind == AccessKind::Atomic) {
        access.update = {.type = type, .scalar = decodeAtomicUpdate(emitter)};
        emitter.requireSupported(instruction.getVectorSize() == 1 && !access.values.empty());
    } else {
        const auto& registers = site->kind == AccessKind::Read ? access.results : access.values;
        emitter.requireSupported(registers.size() == instruction.getVectorSize());
    }
    const size_t index = site - emitter.getKernel().sites.data();
    emitter.getProgram().accesses[index] = std::move(access);
    Op& op = emitter.emitOp(accessMemory);
    op.sideEffect = SideEffect::Memory;
    op.value = index;
    return true;
}

}  // namespace launchscope::interpreter
